package schemas

import (
	"strconv"
	"strings"

	"github.com/crosstest/crosstest/trace"
)

// AddressKind is the kind of object that an [Address] identifies.
type AddressKind int

// The kinds of address.
const (
	// ResourceKind is TYPE.NAME, or data.TYPE.NAME.
	ResourceKind AddressKind = iota
	// DataTypeKind is data.TYPE. The provider protocol identifies a data source's calls by type only.
	DataTypeKind
	// ProviderKind is provider, or provider.ALIAS.
	ProviderKind
	// FunctionKind is function.NAME.
	FunctionKind
	// OutputKind is output.NAME.
	OutputKind
	// LocalKind is local.NAME.
	LocalKind
	// VariableKind is var.NAME.
	VariableKind
	// ModuleKind is module.NAME.
	ModuleKind
	// InvalidKind is any other text, including the empty string.
	InvalidKind
)

// kindKeywords holds the first segment of the addresses that have a name and no type.
var kindKeywords = [InvalidKind]string{
	ProviderKind: "provider", FunctionKind: "function", OutputKind: "output",
	LocalKind: "local", VariableKind: "var", ModuleKind: "module",
}

// Address is the parsed form of the addresses that key traces, findings and graphs. It is comparable.
type Address struct {
	// Module is the prefix of the enclosing modules: empty, or like "module.a.module.b.".
	Module string
	Kind   AddressKind
	// Data is set for a data source, and for [DataTypeKind].
	Data bool
	// Type is empty unless Kind is [ResourceKind] or [DataTypeKind].
	Type string
	// Name is the alias of a provider, and the unparsed text of an invalid address.
	Name string
	// Key is the instance key of a resource or module: empty, or like [0] or ["a"].
	Key string
	// Deposed is set for a replaced object that is yet to be deleted.
	Deposed bool
	// deposedNumber is 2 or more for the further deposed objects of one resource, and otherwise 0.
	deposedNumber int
}

// ParseAddress parses an address of any kind. String returns text for every input.
func ParseAddress(text string) Address {
	var a Address
	text, number := trace.CutDeposedSuffix(text)
	if a.Deposed = number > 0; number > 1 {
		a.deposedNumber = number
	}
	segments := splitAddress(text)
	prefixLength := 0
	for len(segments) > 2 && segments[0] == "module" {
		prefixLength += len("module..") + len(segments[1])
		segments = segments[2:]
	}
	a.Module = text[:prefixLength]
	switch count := len(segments); {
	case count == 1 && segments[0] == "provider":
		a.Kind = ProviderKind
	case count < 2 || segments[0] == "" || segments[1] == "" || count > 3 || count == 3 && segments[0] != "data":
		a.Kind, a.Name = InvalidKind, text[prefixLength:]
	case count == 3:
		a.Data, a.Type, a.Name = true, segments[1], segments[2]
	case segments[0] == "data":
		a.Kind, a.Data, a.Type = DataTypeKind, true, segments[1]
	default:
		a.Type, a.Name = segments[0], segments[1]
		for kind, keyword := range kindKeywords {
			if keyword == segments[0] {
				a.Kind, a.Type = AddressKind(kind), ""
			}
		}
	}
	if i := strings.IndexByte(a.Name, '['); i >= 0 && a.Kind != InvalidKind {
		a.Name, a.Key = a.Name[:i], a.Name[i:]
	}
	return a
}

// splitAddress splits text at each dot that is outside a quoted instance key.
func splitAddress(text string) []string {
	segments, start := make([]string, 0, 4), 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '.':
			segments, start = append(segments, text[start:i]), i+1
		case '"':
			if quoted, err := strconv.QuotedPrefix(text[i:]); err == nil { // HCL's escapes are a subset of Go's.
				i += len(quoted) - 1
			}
		}
	}
	return append(segments, text[start:])
}

func (a Address) String() string {
	text := a.Module
	if a.Data {
		text += "data."
	}
	switch {
	case a.Kind == InvalidKind:
		text += a.Name
	case a.Kind == DataTypeKind:
		text += a.Type
	case a.Kind == ResourceKind:
		text += a.Type + "." + a.Name
	case a.Name == "":
		text += kindKeywords[a.Kind]
	default:
		text += kindKeywords[a.Kind] + "." + a.Name
	}
	if text += a.Key; a.Deposed {
		text += trace.FormatDeposedSuffix(max(a.deposedNumber, 1))
	}
	return text
}

// ProviderAddress returns the address of the provider configuration with that alias.
func ProviderAddress(alias string) string { return Address{Kind: ProviderKind, Name: alias}.String() }

// IsManaged reports whether a identifies a managed resource.
func (a Address) IsManaged() bool { return a.Kind == ResourceKind && !a.Data }

// WithoutDeposed returns the address of the resource's current object.
func (a Address) WithoutDeposed() Address {
	a.Deposed, a.deposedNumber = false, 0
	return a
}

// WithoutModule returns a relative to its enclosing module.
func (a Address) WithoutModule() Address {
	a.Module = ""
	return a
}

// CallAddress returns the address at which the provider's calls for a are recorded: data.TYPE
// for a data source, and otherwise that of the current object.
func (a Address) CallAddress() Address {
	if a.Data {
		return Address{Kind: DataTypeKind, Data: true, Type: a.Type}
	}
	return a.WithoutDeposed()
}

// Parent returns the address of the enclosing module, and false in the root module.
func (a Address) Parent() (Address, bool) {
	return ParseAddress(strings.TrimSuffix(a.Module, ".")), a.Module != ""
}

// ModulePath returns the addresses of the enclosing modules, outermost first.
func (a Address) ModulePath() []Address {
	parent, ok := a.Parent()
	if !ok {
		return nil
	}
	return append(parent.ModulePath(), parent)
}

// Contains reports whether other equals a, or a is a module that encloses other at any depth.
func (a Address) Contains(other Address) bool {
	_, inside := other.RelativeTo(a)
	return inside || a == other
}

// RelativeTo returns a as it is written inside module. If a is not inside module, it returns a and false.
func (a Address) RelativeTo(module Address) (relative Address, inside bool) {
	if module.Kind == ModuleKind {
		a.Module, inside = strings.CutPrefix(a.Module, module.String()+".")
	}
	return a, inside
}

// Join returns the full address of inner, which is relative to the module a.
func (a Address) Join(inner Address) Address {
	inner.Module = a.String() + "." + inner.Module
	return inner
}
