CLIS ?= terraform-1.11 terraform-1.15 opentofu-1.9 opentofu-1.13

.PHONY: test-clis

# The tests take the first terraform on PATH, so each CLI is given that name.
test-clis: $(CLIS:%=.tools/clis/%/terraform) pulumi-cli ## Run the short tests on each supported CLI (needs micromamba)
	for cli in $(CLIS); do \
		echo "$$cli"; PATH="$(CURDIR)/.tools/clis/$$cli:$$PATH" $(GO_TEST) -short -count=1 $(PACKAGES) || exit; \
	done

.tools/clis/%/terraform:
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)/env" --override-channels --channel conda-forge '$(subst -,=,$*)'
	ln -sf env/bin/$(if $(filter opentofu-%,$*),tofu,terraform) $@

.tools/clis/opentofu-1.13/terraform: $(TOOLS)/tofu
	mkdir -p $(@D)
	ln -sf ../../bin/tofu $@
