package schemas

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A node is a block of a case file. Its grammar drives both the reader and the printer.
type node interface{ grammar() grammar }

type grammar struct {
	labels   []label
	settings []setting
	children []child
	// body, when set, takes every attribute and block that the lists above do not name.
	body *Body
	// attributes, when set, takes every attribute that settings does not name.
	attributes *[]*Attribute
}

// A label or a setting is bound to a pointer of one of the types that reader.readSetting handles.
type (
	label struct {
		kind  string
		value *string
		// number is bound instead of value for a numeric label.
		number *int
	}
	setting struct {
		name     string
		value    any
		required bool
	}
)

// Pointer types for the settings that are written as bare references.
type (
	reference     *string
	references    *[]string
	providerAlias *string
)

// variableType binds the type of a variable, with its optional attributes and their defaults.
type variableType *Variable

// A child is a kind of nested block.
type child struct {
	blockTypes []string
	// open returns the node to read a block into, or nil if the block is a duplicate of a single block.
	open func(block *hclsyntax.Block) node
	// each yields the nodes to print.
	each func(yield func(blockType string, n node))
}

type nodePointer[T any] interface {
	*T
	node
}

func bindRepeated[T any, P nodePointer[T]](blockType string, list *[]P) child {
	return child{
		blockTypes: []string{blockType},
		open: func(*hclsyntax.Block) node {
			*list = append(*list, new(T))
			return (*list)[len(*list)-1]
		},
		each: func(yield func(string, node)) {
			for _, n := range *list {
				yield(blockType, n)
			}
		},
	}
}

// bindSingle binds a block that may occur once. toNode returns the node that has its grammar.
func bindSingle[T any](blockType string, slot **T, toNode func(*T) node) child {
	return child{
		blockTypes: []string{blockType},
		open: func(*hclsyntax.Block) node {
			if *slot != nil {
				return nil
			}
			*slot = new(T)
			return toNode(*slot)
		},
		each: func(yield func(string, node)) {
			if *slot != nil {
				yield(blockType, toNode(*slot))
			}
		},
	}
}

func asNode[P node](n P) node { return n }

// inline is a block whose settings belong to its parent node.
type inline grammar

func (i inline) grammar() grammar { return grammar(i) }

func (c *Case) grammar() grammar {
	g := c.Provider.grammar()
	g.settings = []setting{{name: "description", value: &c.Description}, {name: "sdk", value: (*string)(&c.SDK)}}
	g.children = slices.Concat([]child{bindSingle("known", &c.Known, asNode), bindSingle("provider_binary", &c.Binary, asNode)}, g.children, []child{c.Pulumi.bind(), bindSingle("schedule", &c.Schedule, asNode), {
		blockTypes: []string{"apply", "plan", "refresh", "destroy", "upgrade", "existing", "drift", "get", "import"},
		open: func(block *hclsyntax.Block) node {
			step := &Step{Kind: StepKind(block.Type)}
			switch step.Kind {
			case Apply, Plan:
				step.Config = &Config{}
			case Upgrade:
				step.Release = &Provider{}
			}
			c.Steps = append(c.Steps, step)
			return step
		},
		each: func(yield func(string, node)) {
			for _, step := range c.Steps {
				yield(string(step.Kind), step)
			}
		},
	}})
	return g
}

func (k *Known) grammar() grammar {
	return grammar{
		labels: []label{{kind: "id", value: &k.ID}},
		settings: []setting{
			{name: "cause", value: &k.Cause}, {name: "severity", value: &k.Severity}, {name: "source", value: &k.Location},
			{name: "link", value: &k.Link}, {name: "lossy_input", value: &k.LossyInput},
		},
		children: []child{bindRepeated("match", &k.Matches)},
	}
}

func (m *Match) grammar() grammar {
	return grammar{
		labels:   []label{{kind: "aspect", value: &m.Aspect}},
		settings: []setting{{name: "severity", value: &m.Severity}, {name: "when", value: &m.When, required: true}},
	}
}

func (p *Provider) grammar() grammar {
	return grammar{children: []child{
		bindSingle("provider_schema", &p.Config, func(t *Type) node { return providerSchema{t} }),
		bindRepeated("resource_type", &p.Resources),
		bindRepeated("data_source", &p.DataSources),
		bindRepeated("function", &p.Functions),
		bindSingle("bridge", &p.Bridge, asNode),
	}}
}

func (s *Step) grammar() grammar {
	typeLabel := label{kind: "type", value: &s.Type}
	typeAndName := []label{typeLabel, {kind: "name", value: &s.Name}}
	id, state := setting{name: "id", value: &s.ID, required: true}, setting{name: "state", value: &s.State}
	runProgram := setting{name: "run_program", value: &s.RunProgram}
	switch s.Kind {
	case Apply, Plan:
		g := s.Config.grammar()
		g.settings = []setting{{name: "refresh", value: &s.Refresh}, runProgram}
		return g
	case Refresh, Destroy:
		return grammar{settings: []setting{runProgram}}
	case Upgrade:
		g := s.Release.grammar()
		g.settings = []setting{{name: "sdk", value: (*string)(&s.Release.SDK)}}
		return g
	case Existing:
		return grammar{labels: []label{typeLabel, {kind: "id", value: &s.ID}}, settings: []setting{state}}
	case Drift:
		return grammar{
			labels:   []label{{kind: "address", value: &s.Address}},
			settings: []setting{state, {name: "gone", value: &s.Gone}},
		}
	case Get:
		return grammar{labels: typeAndName, settings: []setting{id, state}}
	case ImportStep:
		return grammar{labels: typeAndName, settings: []setting{id}}
	default:
		return grammar{}
	}
}

type providerSchema struct{ *Type }

func (p providerSchema) grammar() grammar {
	return grammar{
		settings: []setting{{name: "from", value: &p.from}, {name: "from_provider", value: &p.fromProvider}},
		children: []child{bindFields(&p.Fields), bindRepeated("fail", &p.Failures), bindRepeated("warn", &p.Warnings)},
	}
}

func (t *Type) grammar() grammar {
	return grammar{
		labels: []label{{kind: "name", value: &t.Name}},
		settings: []setting{
			{name: "sdk", value: (*string)(&t.SDK)}, {name: "no_result", value: &t.NoResult}, {name: "identity", value: &t.Identity},
			{name: "from", value: &t.from}, {name: "from_provider", value: &t.fromProvider},
			{name: "id", value: &t.ID}, {name: "version", value: &t.Version},
			{name: "private", value: &t.Private}, {name: "timeouts", value: &t.Timeouts},
		},
		children: []child{
			bindFields(&t.Fields), bindRepeated("upgrader", &t.Upgraders), bindSingle("importer", &t.Importer, asNode),
			bindRepeated("plan_rule", &t.PlanRules), bindRepeated("fail", &t.Failures), bindRepeated("warn", &t.Warnings),
		},
	}
}

func bindFields(fields *Fields) child {
	return child{
		blockTypes: []string{"attribute", "block"},
		open: func(block *hclsyntax.Block) node {
			isBlock := block.Type == "block"
			// A field imported by "from" has no source range, and a block of its name extends it.
			if f := fields.Get(getFirstLabel(block)); f != nil && f.Range == (hcl.Range{}) && f.IsBlock() == isBlock {
				return f
			}
			f := &Field{}
			if isBlock {
				f.Nesting = List
			}
			*fields = append(*fields, f)
			return f
		},
		each: func(yield func(string, node)) {
			for _, f := range *fields {
				if f.IsBlock() {
					yield("block", f)
				} else {
					yield("attribute", f)
				}
			}
		},
	}
}

func getFirstLabel(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return ""
	}
	return block.Labels[0]
}

func (f *Field) grammar() grammar {
	g := grammar{labels: []label{{kind: "name", value: &f.Name}}}
	if f.IsBlock() {
		g.settings = []setting{{name: "nesting", value: &f.Nesting}, {name: "as_attribute", value: &f.AsAttribute}}
		g.children = []child{bindFields(&f.Fields)}
	} else {
		g.settings = []setting{{name: "type", value: &f.Type}, {name: "integer", value: &f.Integer}, {name: "bits", value: &f.Bits}}
	}
	g.settings = append(g.settings, []setting{
		{name: "required", value: &f.Required}, {name: "optional", value: &f.Optional},
		{name: "computed", value: &f.Computed}, {name: "default", value: &f.Default},
		{name: "force_new", value: &f.ForceNew}, {name: "sensitive", value: &f.Sensitive},
		{name: "write_only", value: &f.WriteOnly}, {name: "deprecated", value: &f.Deprecated},
		{name: "min_items", value: &f.MinItems}, {name: "max_items", value: &f.MaxItems},
		{name: "conflicts_with", value: &f.ConflictsWith}, {name: "plan_modifiers", value: &f.PlanModifiers},
		{name: "value", value: &f.Value}, {name: "normalize", value: &f.Normalize},
		{name: "valid", value: &f.Valid}, {name: "state_func", value: &f.StateFunc},
		{name: "suppress_diff", value: &f.SuppressDiff}, {name: "hash", value: &f.Hash},
		{name: "suppress_diff_on_refresh", value: &f.SuppressDiffOnRefresh}, {name: "default_env", value: &f.DefaultEnv},
		{name: "exactly_one_of", value: &f.ExactlyOneOf}, {name: "at_least_one_of", value: &f.AtLeastOneOf},
		{name: "required_with", value: &f.RequiredWith},
	}...)
	return g
}

func (u *Upgrader) grammar() grammar {
	return grammar{
		labels:   []label{{kind: "version", number: &u.From}},
		settings: []setting{{name: "state", value: &u.State, required: true}},
	}
}

func (i *Importer) grammar() grammar {
	return grammar{settings: []setting{{name: "state", value: &i.State}}}
}

func (o *Outcome) grammar() grammar {
	return grammar{
		labels: []label{{kind: "operation", value: &o.Operation}},
		settings: []setting{
			{name: "when", value: &o.When}, {name: "message", value: &o.Message},
			{name: "keep", value: &o.Keep}, {name: "panic", value: &o.Panic},
		},
	}
}

func (r *PlanRule) grammar() grammar {
	return grammar{settings: []setting{
		{name: "when", value: &r.When}, {name: "set", value: &r.Set}, {name: "unknown", value: &r.Unknown},
		{name: "keep", value: &r.Keep}, {name: "force_new", value: &r.ForceNew},
		{name: "error", value: &r.Error}, {name: "warning", value: &r.Warning},
	}}
}

func (f *Function) grammar() grammar {
	return grammar{
		labels: []label{{kind: "name", value: &f.Name}},
		settings: []setting{
			{name: "returns", value: &f.Returns, required: true}, {name: "result", value: &f.Result, required: true},
		},
		children: []child{bindRepeated("parameter", &f.Parameters), bindRepeated("fail", &f.Failures)},
	}
}

func (p *Parameter) grammar() grammar {
	return grammar{
		labels: []label{{kind: "name", value: &p.Name}},
		settings: []setting{
			{name: "type", value: &p.Type, required: true}, {name: "allow_null", value: &p.AllowNull},
			{name: "variadic", value: &p.Variadic}, {name: "valid", value: &p.Valid},
		},
	}
}

func (l label) text() string {
	if l.number != nil {
		return strconv.Itoa(*l.number)
	}
	return *l.value
}
