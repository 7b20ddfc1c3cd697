package convert

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/crosstest/crosstest/schemas"
	"github.com/crosstest/crosstest/trace"
)

// A translator converts one Pulumi operation to steps, in Terraform's names and shapes.
type translator struct {
	*converter
	// targets has the operation's resources that the case keeps, by key. dropped has the names of the others.
	targets map[string]*target
	dropped map[string]*resource
	// referencedFields has the fields of the objects that an expression yields, by the expression's text.
	referencedFields map[string]schemas.Fields
	// hasSecret is set once a secret or a sensitive field has been translated.
	hasSecret bool
}

// A target is a Pulumi resource with its Terraform type and name. The name of a provider is its alias.
type target struct {
	*resource
	caseType      *caseType
	terraformName string
}

func (t *target) getAddress() string {
	if t.isProvider() {
		return schemas.ProviderAddress(t.terraformName)
	}
	return (&schemas.Resource{Data: t.isInvoke, Type: t.caseType.Name, Name: t.terraformName}).Address()
}

func (in pulumiInput) appendSteps(c *converter) error {
	for _, op := range in {
		if op.isPriorState && len(c.steps) > 0 {
			continue
		}
		t := &translator{converter: c, targets: map[string]*target{}, dropped: map[string]*resource{}, referencedFields: map[string]schemas.Fields{}}
		targets, err := t.selectTargets(op)
		if err != nil {
			return err
		}
		switch op.kind {
		case schemas.Apply, schemas.Plan:
			err = t.appendConfigStep(op, targets)
		case schemas.Refresh:
			err = t.appendRefreshStep(op, targets)
		case schemas.Destroy:
			c.steps = append(c.steps, &schemas.Step{Source: op.toSource(), Kind: op.kind})
		default:
			err = t.appendReadSteps(op.kind, targets)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// selectTargets finds the type and a unique name for each resource of the provider under test.
func (t *translator) selectTargets(op *operation) ([]*target, error) {
	var targets []*target
	for _, r := range op.resources {
		if r.getPackage() != cmp.Or(t.tokens.packageName, t.provider.name) {
			if t.dropped[r.key] = r; !r.isDefaultProvider {
				t.addNoteOnce(r.position, "dropped %s (%s), which belongs to another provider", r.name, r.token)
			}
			continue
		}
		caseType, err := t.resolveType(r)
		if err != nil && r.isInvoke && r.outputs != nil { // Nothing refers to an invoke of a log.
			t.addNoteOnce(r.position, "dropped an invoke: %v", err)
			continue
		}
		if err != nil {
			return nil, r.errorf("%s: %w", r.name, err)
		}
		t.targets[r.key] = &target{resource: r, caseType: caseType}
		targets = append(targets, t.targets[r.key])
	}
	// Registrations are concurrent, so names are assigned in an order that is the same in every operation.
	taken := map[string]bool{}
	for _, next := range slices.SortedStableFunc(slices.Values(targets), func(a, b *target) int { return strings.Compare(a.key, b.key) }) {
		if next.isDefaultProvider {
			continue
		}
		next.terraformName = toIdentifier(next.name)
		for suffix := 2; taken[next.getAddress()]; suffix++ {
			next.terraformName = toIdentifier(next.name) + "_" + strconv.Itoa(suffix)
		}
		if taken[next.getAddress()] = true; next.terraformName != next.name {
			t.addNoteOnce(next.position, "renamed %q to %s", next.name, next.getAddress())
		}
	}
	return targets, nil
}

var invalidIdentifierPattern = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func toIdentifier(name string) string {
	name = invalidIdentifierPattern.ReplaceAllString(name, "_")
	if name == "" || !unicode.IsLetter(rune(name[0])) && name[0] != '_' {
		return "_" + name
	}
	return name
}

func (t *translator) resolveType(r *resource) (*caseType, error) {
	resolved, names := t.provider.config, t.tokens.mapping
	if r.isProvider() {
		if resolved.properties == nil && names != nil {
			resolved.properties = newPropertySet(resolved.Fields, names.getConfigOverrides(), false)
		} else if resolved.properties == nil {
			resolved.properties = newPropertySet(resolved.Fields, nil, false)
		}
		return resolved, nil
	}
	name, isGuess, err := t.tokens.resolve(r.getTypeKey())
	if err == nil {
		resolved, err = t.provider.useType(typeKey{r.isInvoke, name})
	}
	if err != nil {
		return nil, err
	}
	if isGuess {
		t.addNoteOnce(r.position, "assumed that %s is %s; --type or --mapping overrides this", r.token, name)
	}
	if resolved.properties == nil {
		var source overrideSource
		if names != nil {
			source = names.getTypeOverrides(r.getTypeKey())
		}
		resolved.properties = newPropertySet(resolved.AllFields(), source, !r.isInvoke)
		for _, p := range resolved.properties.list {
			p.isCustomizable = p.isCustomizable && resolved.Fields.Get(p.field.Name) != nil
		}
	}
	return resolved, nil
}

func (t *translator) appendConfigStep(op *operation, targets []*target) error {
	config := &schemas.Config{}
	for _, next := range targets {
		var err error
		if next.isProvider() {
			err = t.addProvider(config, next)
		} else {
			err = t.addResource(config, next)
		}
		if err != nil {
			return err
		}
		for _, option := range next.droppedOptions {
			t.addNoteOnce(next.position, "dropped the option %s of %s", option, next.getAddress())
		}
	}
	for _, next := range targets {
		t.addMove(config, next)
	}
	if err := t.addOutputs(config, op); err != nil {
		return err
	}
	if op.isPriorState {
		t.addNote(op.position, "added an apply step for the state that the log starts from")
	}
	t.steps = append(t.steps, &schemas.Step{Source: op.toSource(), Kind: op.kind, Config: config})
	return nil
}

func (t *translator) addProvider(config *schemas.Config, provider *target) error {
	values := t.newValueTranslator(provider, inputMode)
	inputs, err := values.translateResource(provider.inputs)
	if err != nil || provider.isDefaultProvider && len(inputs.Items) == 0 {
		return err
	}
	// A stack has one default provider for each version of the package. The last one is the current one.
	config.Providers = slices.DeleteFunc(config.Providers, func(p *schemas.ProviderConfig) bool { return p.Alias == provider.terraformName })
	block := &schemas.ProviderConfig{Source: provider.toSource(), Alias: provider.terraformName}
	config.Providers = append(config.Providers, block)
	block.Body, err = values.buildBody(inputs, provider.caseType.Fields)
	return err
}

func (t *translator) addResource(config *schemas.Config, source *target) error {
	inputs, referenced, err := t.translateInputs(source)
	if err != nil {
		return err
	}
	r := &schemas.Resource{
		Source: source.toSource(), Data: source.isInvoke, Type: source.caseType.Name, Name: source.terraformName,
		CreateBeforeDestroy: !source.isInvoke && !source.deleteBeforeReplace,
	}
	config.Resources = append(config.Resources, r)
	values := t.newValueTranslator(source, inputMode)
	if r.Body, err = values.buildBody(t.addTimeouts(inputs, source), source.caseType.AllFields()); err != nil {
		return err
	}
	if provider := t.targets[source.providerKey]; provider != nil && provider.isProvider() {
		r.ProviderAlias = provider.terraformName
	}
	for _, key := range source.dependencies {
		if dependency := t.targets[key]; dependency != nil && !dependency.isProvider() && !referenced[key] && !slices.Contains(r.DependsOn, dependency.getAddress()) {
			r.DependsOn = append(r.DependsOn, dependency.getAddress())
		}
	}
	if r.IgnoreChanges, err = values.translateIgnoreChanges(); err != nil {
		return err
	}
	for _, name := range source.replaceProperties {
		if p, err := source.caseType.properties.find(name); err == nil && !p.field.IsBlock() && !p.field.ForceNew {
			p.markForceNew()
			t.addNoteOnce(source.position, "set force_new on %s.%s, as the provider's diff reports", r.Type, p.field.Name)
		}
	}
	if source.importID == "" {
		return nil
	}
	config.Imports = append(config.Imports, &schemas.Import{Source: r.Source, To: r.Address(), ID: source.importID})
	if source.outputs == nil {
		t.appendImportedObject(source.position, r, source.importID)
		return nil
	}
	return t.appendExistingStep(source, source.importID)
}

// translateInputs returns the configuration of a resource and the keys of the resources that it refers to. It also
// records what the resource reveals about the provider's defaults and the cloud.
func (t *translator) translateInputs(source *target) (trace.Value, map[string]bool, error) {
	inputs := source.inputs
	if source.checkedInputs != nil {
		if _, err := t.newValueTranslator(source, defaultsMode).translateResource(source.checkedInputs); err != nil {
			return trace.Value{}, nil, err
		}
		for _, name := range source.checkedInputs.get(defaultsKey).listTexts() {
			if value := source.checkedInputs.get(name); value != nil && inputs.get(name) == nil {
				inputs = inputs.with(name, value).with(defaultsKey, source.checkedInputs.get(defaultsKey))
			}
		}
	}
	values := t.newValueTranslator(source, inputMode)
	var config, literalInputs, outputs trace.Value
	var err error
	if source.inputsUnavailable {
		t.addNoteOnce(source.position, "derived the inputs of %s from its outputs, because the log does not have them", source.getAddress())
		values, inputs = t.newValueTranslator(source, derivedInputMode), source.outputs
	}
	if config, err = values.translateResource(inputs); err != nil {
		return config, nil, err
	}
	config = t.addAutoNames(config, source)
	if source.outputs == nil {
		return config, values.referenced, nil
	}
	if literalInputs, err = t.newValueTranslator(source, outputMode).translateResource(inputs); err == nil {
		outputs, err = t.newValueTranslator(source, outputMode).translateResource(source.outputs)
	}
	t.observeResource(source, literalInputs, outputs)
	return config, values.referenced, err
}

// addAutoNames sets the required strings that a program omits. Providers auto-name such fields, under any field name.
func (t *translator) addAutoNames(config trace.Value, source *target) trace.Value {
	for _, p := range source.caseType.properties.list {
		f := p.field
		if !source.isInvoke && source.checkedInputs == nil && f.Required && f.Type == cty.String && config.Get(f.Name).Kind == trace.Null {
			config = config.With(f.Name, trace.StringValue(source.name))
			t.addNoteOnce(source.position, "set the required %s of %s to its logical name, in place of an auto-name", f.Name, source.getAddress())
		}
	}
	return config
}

func (t *translator) addTimeouts(config trace.Value, source *target) trace.Value {
	timeouts := config.Get(schemas.TimeoutsField).Entries()
	for _, operation := range slices.Sorted(maps.Keys(source.timeouts)) {
		if source.caseType.Timeouts[operation] == "" {
			t.addNoteOnce(source.position, "dropped the %s timeout of %s, which its type does not support", operation, source.getAddress())
			continue
		}
		timeouts[operation] = trace.StringValue(source.timeouts[operation])
		config = config.With(schemas.TimeoutsField, trace.ObjectValue(timeouts))
	}
	return config
}

// addMove adds a moved block if an alias of the resource was declared by the last apply step.
func (t *translator) addMove(config *schemas.Config, source *target) {
	for _, name := range source.aliasNames {
		from := source.caseType.Name + "." + toIdentifier(name)
		if t.getLastApplied().Resource(from) != nil && config.Resource(from) == nil {
			config.Moves = append(config.Moves, &schemas.Move{Source: source.toSource(), From: from, To: source.getAddress()})
			return
		}
	}
}

func (t *translator) addOutputs(config *schemas.Config, op *operation) error {
	for name, value := range op.outputs.entries {
		output := &schemas.Output{Name: toIdentifier(name)}
		for slices.ContainsFunc(config.Outputs, func(other *schemas.Output) bool { return other.Name == output.Name }) {
			output.Name += "_"
		}
		values := &valueTranslator{translator: t, owner: &target{resource: &resource{position: op.position}}, address: "output." + output.Name, referenced: map[string]bool{}}
		translated, err := values.translate(value, location{ty: cty.DynamicPseudoType})
		if err == nil {
			output.Value, err = values.parse(formatValue(translated, cty.DynamicPseudoType))
		}
		if err != nil {
			return err
		}
		// Terraform rejects an unmarked output that is derived from a sensitive value.
		output.Sensitive = t.hasSecret
		config.Outputs = append(config.Outputs, output)
	}
	return nil
}

// translateState returns outputs as the attributes of an object in the cloud.
func (t *translator) translateState(source *target, outputs *node) (trace.Value, error) {
	state, err := t.newValueTranslator(source, outputMode).translateResource(outputs)
	return state.With("id", trace.Value{}).With(schemas.TimeoutsField, trace.Value{}), err
}

func (t *translator) appendExistingStep(source *target, id string) error {
	state, err := t.translateState(source, source.outputs)
	if err != nil {
		return err
	}
	step := &schemas.Step{Source: source.toSource(), Kind: schemas.Existing, Type: source.caseType.Name, ID: id}
	step.State, err = schemas.ParseExpr(state.String())
	t.appendStepOnce(step)
	return err
}

// appendReadSteps appends a get or import step for each target, after a step that puts its object in the cloud.
func (t *translator) appendReadSteps(kind schemas.StepKind, targets []*target) error {
	for _, source := range targets {
		if source.id == "" {
			t.addNoteOnce(source.position, "dropped the %s of %s, whose ID is not a constant", kind, source.name)
			continue
		}
		// An import that found nothing has no outputs. A .get in a YAML program never has any.
		if source.outputs != nil || kind == schemas.Get {
			if err := t.appendExistingStep(source, source.id); err != nil {
				return err
			}
		}
		t.appendStepOnce(&schemas.Step{Source: source.toSource(), Kind: kind, Type: source.caseType.Name, Name: source.terraformName, ID: source.id})
	}
	return nil
}

// appendRefreshStep appends a drift step for each object that the refresh found changed, and then the refresh.
func (t *translator) appendRefreshStep(op *operation, targets []*target) error {
	applied := t.getLastApplied()
	for _, source := range targets {
		importKey := getStepKey(&schemas.Step{Kind: schemas.ImportStep, Type: source.caseType.Name, Name: source.terraformName, ID: source.id})
		if applied.Resource(source.getAddress()) == nil && !t.emitted[importKey] {
			continue
		}
		before, err := t.translateState(source, source.priorOutputs)
		if err != nil {
			return err
		}
		after, err := t.translateState(source, source.outputs)
		if err != nil {
			return err
		}
		changed := map[string]trace.Value{}
		for _, name := range slices.Concat(before.Keys, after.Keys) {
			if !before.Get(name).Equal(after.Get(name)) {
				changed[name] = after.Get(name)
			}
		}
		step := &schemas.Step{Source: source.toSource(), Kind: schemas.Drift, Address: source.getAddress(), Gone: source.outputs == nil}
		if !step.Gone {
			if len(changed) == 0 {
				continue
			}
			if step.State, err = schemas.ParseExpr(trace.MapValue(changed).String()); err != nil {
				return source.errorf("%w", err)
			}
		}
		t.steps = append(t.steps, step)
	}
	t.steps = append(t.steps, &schemas.Step{Source: op.toSource(), Kind: schemas.Refresh})
	return nil
}
