package schemas

import (
	"cmp"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/adapt"
)

// Validate reports the errors in c as [Error] values. Errors that a provider's own validation
// finds, such as a missing required attribute, are left to the two tools.
func (c *Case) Validate() error {
	_, err := c.Expand()
	return err
}

// Expand validates c and returns the form in which it runs, where each instance of a count or for_each is a
// block of its own: see [Address.Label]. The result shares with c all that is unchanged.
func (c *Case) Expand() (*Case, error) {
	if c.Binary != nil {
		return c.expandBinary()
	}
	return c.expand(true)
}

// ExpandSteps is Expand for a case whose Provider only describes a provider written in
// Go, and so is not restricted to the schemas that the case format can build.
func (c *Case) ExpandSteps() (*Case, error) { return c.expand(false) }

// ValidateSteps is Validate for such a case.
func (c *Case) ValidateSteps() error {
	_, err := c.ExpandSteps()
	return err
}

func (c *Case) expand(withSchema bool) (*Case, error) {
	v := &validator{provider: &c.Provider}
	start := hcl.Range{Filename: c.Name, Start: hcl.InitialPos}
	if !v.validateSDKName(start, c.SDK) {
		return nil, v.err()
	}
	if len(c.Steps) == 0 {
		v.addAt(start, "the case has no steps: add an apply block")
	}
	if withSchema {
		v.validateRelease(&c.Provider)
	}
	// An invalid schema would cause spurious errors in every later step.
	schemaValid := len(v.errors) == 0
	for i, release := range c.Releases() {
		if v.provider = release; c.Steps[i].Kind == Upgrade && withSchema {
			if len(v.errors) == 0 {
				v.validateUpgrade(c.Steps[i])
			}
			schemaValid = len(v.errors) == 0
		}
		if schemaValid {
			errorCount := len(v.errors)
			if c = v.expandStep(c, i, withSchema); len(v.errors) == errorCount {
				v.validateStep(c.Steps[i])
				v.validateBridgedStep(c.Steps[i])
			}
		}
	}
	return v.getResult(c)
}

// expandStep returns c with step i expanded, which is c itself if that changes nothing.
func (v *validator) expandStep(c *Case, i int, described bool) *Case {
	config := c.Steps[i].Config
	if config == nil {
		return c
	}
	expanded, err := expandConfig(newPlanScope(v.provider, described, config), v.declared)
	if v.add(err); expanded == config {
		return c
	}
	return clonePointer(c, func(c *Case) {
		c.Steps = slices.Clone(c.Steps)
		c.Steps[i] = clonePointer(c.Steps[i], func(s *Step) { s.Config = expanded })
	})
}

func (v *validator) getResult(c *Case) (*Case, error) {
	if err := v.err(); err != nil {
		return nil, err
	}
	return c, nil
}

type validator struct {
	errorList
	// sdk is the SDK of the type being validated.
	sdk SDK
	// provider is the current release.
	provider *Provider
	// declared holds the resource addresses that earlier steps declare.
	declared []string
	// applied is the configuration of the last apply step so far.
	applied *Config
}

type hasRange interface {
	hasName
	getRange() hcl.Range
}

func (s *Source) getRange() hcl.Range { return s.Range }

func requireUnique[T hasRange](v *validator, kind string, items []T) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if seen[item.name()] {
			v.addAt(item.getRange(), "%s %q is declared twice", kind, item.name())
		}
		seen[item.name()] = true
	}
}

func (v *validator) validateIdentifier(at hcl.Range, name string) {
	if !hclsyntax.ValidIdentifier(name) {
		v.addAt(at, "%q is not a valid name: use letters, digits, underscores and hyphens, and start with a letter", name)
	}
}

func (v *validator) requireOneOf(at hcl.Range, kind, name string, allowed ...string) bool {
	if !slices.Contains(allowed, name) {
		v.addAt(at, "there is no %s %q%s", kind, name, adapt.Suggest(name, allowed))
		return false
	}
	return true
}

func (v *validator) requireSDK(sdk SDK, at hcl.Range, kind string, used bool) {
	if used && v.sdk != sdk {
		v.addAt(at, "%s needs sdk = %q", kind, sdk)
	}
}

// validateExpr checks an expression whose variables are not known yet. It may be nil.
func (v *validator) validateExpr(e *Expr, result cty.Type, variables map[string]cty.Type) {
	if e == nil {
		return
	}
	unknowns := Variables{}
	for name, ty := range variables {
		unknowns[name] = cty.UnknownVal(ty)
	}
	for _, traversal := range e.Syntax().Variables() {
		// HCL reports a missing attribute with no suggestion.
		if ty, ok := variables[traversal.RootName()]; ok && ty.IsObjectType() && len(traversal) > 1 {
			if _, _, err := TypedPath(ty, traversal[1:2]); err != nil {
				v.add(err)
				return
			}
		}
	}
	_, err := e.EvalAs(Context(unknowns), result)
	v.add(err)
}

func (v *validator) validateRelease(p *Provider) {
	requireUnique(v, "resource type", p.Resources)
	requireUnique(v, "data source", p.DataSources)
	requireUnique(v, "function", p.Functions)
	if t := p.Config; t != nil {
		v.validateProviderConfig(t)
		v.validateOutcomes(t, map[string]cty.Type{"self": t.Fields.ObjectType()}, "configure")
	}
	for _, t := range p.Resources {
		v.validateResourceType(t)
	}
	for _, t := range p.DataSources {
		v.selectSDKOf(t)
		v.validateIdentifier(t.Range, t.Name)
		if v.validateFields(t.Range, t.Fields, fieldContext{topLevel: t.Fields, reserved: reservedInResource}); len(v.errors) > 0 {
			return
		}
		v.validateTimeouts(t, "read", "default")
		v.validateExpr(t.ID, cty.String, v.newBehaviorScope(t.AllFields()))
		v.validateOutcomes(t, v.newBehaviorScope(t.AllFields()), "read")
		if t.Version != 0 || t.Importer != nil || len(t.Upgraders)+len(t.PlanRules)+len(t.Private)+len(t.Identity) > 0 {
			v.addAt(t.Range, "a data source has no version, upgrader, importer, identity, plan_rule or private state")
		}
	}
	if v.sdk = SDKv2; p.UsesSDK(Framework) {
		v.sdk = Framework
	}
	for _, f := range p.Functions {
		v.validateFunction(f)
	}
	if v.provider.Bridge != nil {
		v.validateBridge(v.provider.Bridge)
	}
}

func (v *validator) newBehaviorScope(self Fields) map[string]cty.Type {
	return map[string]cty.Type{"self": self.ObjectType(), "provider": v.provider.ConfigFields().ObjectType()}
}

// reservedTypeNames start other kinds of reference, so a resource of such a type could not be referenced.
var reservedTypeNames = []string{"data", "var", "local", "module", "count", "each", "self", "path", "terraform",
	"resource", "provider", "output", "function", "ephemeral", "template", "lazy", "arg", "null", "true", "false"}

func (v *validator) validateResourceType(t *Type) {
	if v.selectSDKOf(t); t.NoResult {
		v.addAt(t.Range, "no_result is for a data source")
	}
	v.validateIdentifier(t.Range, t.Name)
	if slices.Contains(reservedTypeNames, t.Name) {
		v.addAt(t.Range, "Terraform reserves the name %q", t.Name)
	}
	if v.validateFields(t.Range, t.Fields, fieldContext{topLevel: t.Fields, reserved: reservedInResource, managed: true}); len(v.errors) > 0 {
		return
	}
	if id := t.Fields.Get("id"); id != nil && (id.Type != cty.String || !id.Computed) && v.sdk == SDKv2 {
		v.addAt(cmp.Or(id.Range, t.Range), "SDKv2 needs id to be a computed string")
	}
	scope := v.newBehaviorScope(t.AllFields())
	self := scope["self"]
	v.validateExpr(t.ID, cty.String, scope)
	v.validateOutcomes(t, scope, "create", "read", "update", "delete", "import")
	v.validateTimeouts(t, "create", "read", "update", "delete", "default")
	v.validateIdentity(t)
	v.requireSDK(Framework, t.Range, "private", len(t.Private) > 0)
	if t.Importer != nil {
		v.validateExpr(t.Importer.State, self, map[string]cty.Type{"id": cty.String})
	}
	if t.Version < 0 || t.Version > maxVersion {
		v.addAt(t.Range, "version must be between 0 and %d", maxVersion)
	}
	requireUnique(v, "upgrader", t.Upgraders)
	for _, u := range t.Upgraders {
		if u.From < 0 || u.From >= t.Version {
			v.addAt(u.Range, "upgrader %d needs a version above it, and this type's is %d", u.From, t.Version)
		}
		v.validateExpr(u.State, cty.DynamicPseudoType, map[string]cty.Type{"old": cty.DynamicPseudoType})
	}
	for _, rule := range t.PlanRules {
		v.validatePlanRule(t, rule, map[string]cty.Type{"old": self, "new": self, "config": self, "provider": scope["provider"]})
	}
}

const maxVersion = 1000

func (v *validator) validateTimeouts(t *Type, operations ...string) {
	if len(t.Timeouts) > 0 && t.Fields.Get(TimeoutsField) != nil {
		v.addAt(t.Range, "a type with timeouts cannot also declare a field of that name")
	}
	for _, operation := range sortedKeys(t.Timeouts) {
		v.requireOneOf(t.Range, "timeout", operation, operations...)
		if _, err := time.ParseDuration(t.Timeouts[operation]); err != nil {
			v.addAt(t.Range, "the %s timeout must be a duration such as \"10m\"", operation)
		}
	}
}

func (v *validator) validateOutcomes(t *Type, scope map[string]cty.Type, operations ...string) {
	for _, o := range slices.Concat(t.Failures, t.Warnings) {
		v.requireOneOf(o.Range, "operation", o.Operation, operations...)
		v.validateExpr(o.When, cty.Bool, scope)
	}
	for _, o := range t.Warnings {
		if o.Keep || o.Panic {
			v.addAt(o.Range, "keep and panic belong in a fail block")
		}
		v.requireSDK(Framework, o.Range, "a warning from the importer", o.Operation == "import")
	}
}

func (v *validator) validatePlanRule(t *Type, rule *PlanRule, scope map[string]cty.Type) {
	v.validateExpr(rule.When, cty.Bool, scope)
	v.validateExpr(rule.Set, scope["new"], scope)
	v.requireSDK(Framework, rule.Range, "a warning from a plan rule", rule.Warning != "")
	for _, name := range rule.ForceNew {
		v.requireOneOf(rule.Range, "attribute", name, getNames(t.Fields)...)
	}
	for _, name := range slices.Concat(rule.Unknown, rule.Keep) {
		if v.requireOneOf(rule.Range, "attribute", name, getNames(t.Fields)...) && !t.Fields.Get(name).Computed {
			v.addAt(rule.Range, "a plan rule can change only computed attributes, and %q is not one", name)
		}
	}
}

func (v *validator) validateFunction(f *Function) {
	v.requireSDK(Framework, f.Range, "a function", true)
	v.validateIdentifier(f.Range, f.Name)
	requireUnique(v, "parameter", f.Parameters)
	scope := map[string]cty.Type{}
	for i, p := range f.Parameters {
		v.validateIdentifier(p.Range, p.Name)
		v.validateFrameworkType(p.Range, p.Type)
		v.validateExpr(p.Valid, cty.Bool, map[string]cty.Type{"value": p.Type})
		if scope[p.Name] = p.Type; p.Variadic {
			scope[p.Name] = cty.DynamicPseudoType
		}
		if p.Variadic && i != len(f.Parameters)-1 {
			v.addAt(p.Range, "only the last parameter can be variadic")
		}
	}
	v.validateFrameworkType(f.Range, f.Returns)
	v.validateExpr(f.Result, f.Returns, scope)
	v.validateOutcomes(&Type{Failures: f.Failures}, scope, "call")
}
