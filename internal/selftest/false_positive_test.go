package selftest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/crosstests"
	"github.com/crosstest/crosstest/schemas"
)

// In a plan, SDKv2's getters nondeterministically include the computed block of this set's empty element.
const nondeterministicSetType = `
resource_type "thing" {
  block "rule" {
    nesting = "set"
    attribute "rank" {
      type     = number
      computed = true
    }
    attribute "strict" {
      type      = bool
      force_new = true
    }
    block "status" {
      nesting  = "set"
      computed = true
      value    = [{}]
      attribute "text" {
        type     = string
        computed = true
      }
    }
  }
}
`

func TestNondeterministicSetGetterIsNotReported(t *testing.T) {
	text := nondeterministicSetType + strings.Repeat(applyStep("rule { strict = true }\nrule {}"), 2)
	for _, result := range runAll(t, crosstests.Options{}, parseCopies(t, schemas.SDKv2, 6, text)) {
		assert.Contains(t, passingVerdicts, result.Verdict, result.Details())
	}
}

func TestFunctionCallInUnknownBlockIsDeferred(t *testing.T) {
	result := newRunner(t, crosstests.Options{}).Run(t.Context(), parseCase(t, "unknown block", schemas.Framework, `
resource_type "thing" {
  block "rule" {
    attribute "name" { type = string }
  }
}
resource_type "source" {
  attribute "names" {
    type     = list(string)
    computed = true
  }
}
function "echo" {
  returns = string
  result  = input
  parameter "input" { type = string }
}
apply {
  resource "source" "main" {}
  resource "thing" "main" {
    dynamic "rule" {
      for_each = source.main.names
      content { name = provider::crosstest::echo(upper("a")) }
    }
    rule { name = provider::crosstest::echo("b") }
  }
}`))
	assert.Equal(t, crosstests.Agree, result.Verdict, result.Details())
}

const forceNewType = `
resource_type "thing" {
  attribute "zone" {
    type      = string
    force_new = true
  }
}
`

func TestUnexpectedDeleteFailureAbortsReplacement(t *testing.T) {
	failDelete := func(method string, _, _ proto.Message, send func() error) error {
		if method == "Delete" {
			return errors.New("the bridge cannot delete")
		}
		return send()
	}
	c := parseCase(t, "replaced", schemas.SDKv2, forceNewType+applyStep(`zone = "a"`)+applyStep(`zone = "b"`))
	result := newRunner(t, crosstests.Options{Intercept: failDelete}).Run(t.Context(), c)
	assert.Equal(t, crosstests.Diverge, result.Verdict, result.Details())
	assert.Contains(t, result.Steps[1].Pulumi.Error, "the bridge cannot delete")
}

// Each failed delete leaves one more deposed object, and Terraform deletes those in any order.
func TestMultipleDeposedObjectsAreDeterministic(t *testing.T) {
	text := withFailure("delete", forceNewType)
	for _, zone := range []string{"a", "b", "c", "d"} {
		text += applyStep(fmt.Sprintf("zone = %q\nlifecycle { create_before_destroy = true }", zone))
	}
	// The engine has a data race when two steps fail at once with the code Unknown.
	recode := func(_ string, _, _ proto.Message, send func() error) error {
		err := send()
		if status.Code(err) == codes.Unknown {
			return status.Error(codes.Aborted, status.Convert(err).Message())
		}
		return err
	}
	results := runAll(t, crosstests.Options{Intercept: recode}, parseCopies(t, schemas.SDKv2, 8, text))
	for _, result := range results {
		assert.Contains(t, passingVerdicts, result.Verdict, result.Details())
		assert.Equal(t, results[0].Findings, result.Findings)
	}
}
