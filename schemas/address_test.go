package schemas

import (
	"fmt"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for text, expected := range map[string]Address{
		"disk.a":                        {Type: "disk", Name: "a"},
		"project_metadata.a":            {Type: "project_metadata", Name: "a"},
		"disk.a (deposed)":              {Type: "disk", Name: "a", Deposed: true},
		"data.login.a":                  {Data: true, Type: "login", Name: "a"},
		"data.login":                    {Kind: DataTypeKind, Data: true, Type: "login"},
		"provider":                      {Kind: ProviderKind},
		"provider.west":                 {Kind: ProviderKind, Name: "west"},
		"function.f":                    {Kind: FunctionKind, Name: "f"},
		"local.x":                       {Kind: LocalKind, Name: "x"},
		"module.m.var.x":                {Module: "module.m.", Kind: VariableKind, Name: "x"},
		"module.m.output.x":             {Module: "module.m.", Kind: OutputKind, Name: "x"},
		"module.m.module.n":             {Module: "module.m.", Kind: ModuleKind, Name: "n"},
		"module.module.data.data.data":  {Module: "module.module.", Data: true, Type: "data", Name: "data"},
		`module.m["a.\"b"].disk.a["."]`: {Module: `module.m["a.\"b"].`, Type: "disk", Name: "a", Key: `["."]`},
		"module.m[0]":                   {Kind: ModuleKind, Name: "m", Key: "[0]"},
		"":                              {Kind: InvalidKind},
		"provider.":                     {Kind: InvalidKind, Name: "provider."},
		"module.m.disk":                 {Module: "module.m.", Kind: InvalidKind, Name: "disk"},
		"disk.a.size":                   {Kind: InvalidKind, Name: "disk.a.size"},
	} {
		if actual := ParseAddress(text); actual != expected || actual.String() != text {
			t.Errorf("ParseAddress(%q) = %#v, printed as %q; expected %#v", text, actual, actual, expected)
		}
	}
}

func TestAddressModuleRelations(t *testing.T) {
	a, module := ParseAddress("module.m.module.n.data.login.a"), ParseAddress("module.m")
	relative, inside := a.RelativeTo(module)
	if !inside || relative.String() != "module.n.data.login.a" || module.Join(relative) != a {
		t.Errorf("RelativeTo = %s, %t", relative, inside)
	}
	if actual := fmt.Sprint(a.ModulePath(), a.WithoutModule(), a.CallAddress()); actual != "[module.m module.m.module.n] data.login.a data.login" {
		t.Errorf("ModulePath, WithoutModule, CallAddress = %s", actual)
	}
	for other, expected := range map[string]bool{
		"module.m": true, "module.m.disk.a": true, "module.m.module.n": true,
		"module.mm.disk.a": false, "module.n.module.m": false, "disk.m": false,
	} {
		if module.Contains(ParseAddress(other)) != expected {
			t.Errorf("Contains(%s): expected %t", other, expected)
		}
	}
}
