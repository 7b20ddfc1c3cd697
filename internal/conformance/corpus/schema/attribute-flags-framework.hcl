description = "Required, optional, computed, sensitive and deprecated attributes in the Pulumi schema of a resource and a data source."
sdk         = "framework"

resource_type "thing" {
  attribute "required_text" {
    type     = string
    required = true
  }
  attribute "optional_text" { type = string }
  attribute "computed_text" {
    type     = string
    computed = true
  }
  attribute "either_text" {
    type     = string
    optional = true
    computed = true
  }
  attribute "secret_text" {
    type      = string
    sensitive = true
  }
  attribute "old_text" {
    type       = string
    deprecated = "do not use it"
  }
  block "rule" {
    attribute "required_text" {
      type     = string
      required = true
    }
    attribute "optional_text" { type = string }
    attribute "computed_text" {
      type     = string
      computed = true
    }
    attribute "either_text" {
      type     = string
      optional = true
      computed = true
    }
    attribute "secret_text" {
      type      = string
      sensitive = true
    }
    attribute "old_text" {
      type       = string
      deprecated = "do not use it"
    }
  }
}

data_source "thing" {
  attribute "required_text" {
    type     = string
    required = true
  }
  attribute "optional_text" { type = string }
  attribute "computed_text" {
    type     = string
    computed = true
  }
  attribute "either_text" {
    type     = string
    optional = true
    computed = true
  }
  attribute "secret_text" {
    type      = string
    sensitive = true
  }
  attribute "old_text" {
    type       = string
    deprecated = "do not use it"
  }
  block "rule" {
    attribute "required_text" {
      type     = string
      required = true
    }
    attribute "optional_text" { type = string }
    attribute "computed_text" {
      type     = string
      computed = true
    }
    attribute "either_text" {
      type     = string
      optional = true
      computed = true
    }
    attribute "secret_text" {
      type      = string
      sensitive = true
    }
    attribute "old_text" {
      type       = string
      deprecated = "do not use it"
    }
  }
}

apply {
  resource "thing" "main" { required_text = "a" }
  data "thing" "main" { required_text = "a" }
}
