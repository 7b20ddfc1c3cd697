# The programs that the tests run. Each is pinned in a module of its own under tools/, so that
# importers of crosstest do not inherit its dependencies.
TOOLS := .tools/bin
MISSING_TERRAFORM := $(if $(shell command -v terraform || command -v tofu),,$(TOOLS)/tofu)
export PATH := $(CURDIR)/$(TOOLS):$(PATH)

# $(call build-tool,PACKAGE,LDFLAGS) builds the target in the module of its first prerequisite.
build-tool = go build -C $(<D) -buildvcs=false -ldflags="-s $(2)" -o ../../$@ $(1)
pulumi-version = $$(go list -C tools/pulumi -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)

.PHONY: tools terraform-cli pulumi-cli

tools: terraform-cli pulumi-cli ## Build the CLIs that the tests run into .tools/bin

terraform-cli: $(MISSING_TERRAFORM)

# Always the pinned one, as the tests compare it with the engine that crosstest links.
# It compiles only with the SDK of its own release.
pulumi-cli: $(TOOLS)/pulumi $(TOOLS)/pulumi-language-yaml

$(TOOLS)/tofu: tools/tofu/go.mod
	$(call build-tool,github.com/opentofu/opentofu/cmd/tofu,-X github.com/opentofu/opentofu/version.dev=no)

$(TOOLS)/pulumi: tools/pulumi/go.mod
	$(call build-tool,github.com/pulumi/pulumi/pkg/v3/cmd/pulumi,-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$(pulumi-version))

$(TOOLS)/pulumi-language-yaml: tools/pulumi/go.mod
	$(call build-tool,github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml)

$(TOOLS)/golangci-lint: tools/lint/go.mod
	$(call build-tool,github.com/golangci/golangci-lint/v2/cmd/golangci-lint)
