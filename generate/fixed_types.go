package generate

import (
	"slices"

	"github.com/crosstest/crosstest/schemas"
)

// selectFixedType returns the type for case n, or nil if types are random.
func (o Options) selectFixedType(n int) *schemas.Type {
	if len(o.Types) > 0 {
		return o.Types[n%len(o.Types)]
	}
	if o.Schema == nil {
		return nil
	}
	name := o.TypeName
	if name == "" {
		names := o.Schema.ResourceNames()
		name = names[n%len(names)]
	}
	t, err := o.Schema.Type(false, name)
	if err != nil {
		panic(err)
	}
	return t
}

// adaptType returns a copy of t without avoided features, and the first of sdks for which it is valid. If there is
// none, it also removes the fields that the last SDK rejects.
func (o Options) adaptType(t *schemas.Type, sdks []schemas.SDK) (*schemas.Type, []schemas.SDK) {
	t = t.Clone()
	if len(o.Avoid) > 0 {
		t.Fields = o.removeAvoidedFields(t.Fields, 0)
	}
	if slices.Contains(o.Avoid, Timeouts) {
		t.Timeouts = nil
	}
	for i, sdk := range sdks {
		if isValidForSDK(t, sdk) {
			return t, sdks[i : i+1]
		}
	}
	last := sdks[len(sdks)-1:]
	t.Fields = slices.DeleteFunc(t.Fields, func(f *schemas.Field) bool {
		isolated := *f
		isolated.ConflictsWith, isolated.Value, isolated.Normalize = nil, nil, nil // These may reference other fields.
		return !isValidForSDK(&schemas.Type{Name: t.Name, Fields: schemas.Fields{&isolated}}, last[0])
	})
	return t, last
}

func isValidForSDK(t *schemas.Type, sdk schemas.SDK) bool {
	c := schemas.Case{
		SDK: sdk, Resources: []*schemas.Type{t},
		Steps: []*schemas.Step{{Kind: schemas.Refresh}},
	}
	return c.Validate() == nil
}

func (o Options) removeAvoidedFields(fields schemas.Fields, depth int) schemas.Fields {
	return slices.DeleteFunc(fields, func(f *schemas.Field) bool {
		f.Fields = o.removeAvoidedFields(f.Fields, depth+1)
		used := featureSet{}
		used.detectInField(f, depth)
		return used.hasAny(o.Avoid...)
	})
}

// loadProviderSchema returns the configuration schema of the provider in o.Schema that has the resource type typeName,
// without the fields that are avoided or that sdk rejects. It returns nil if no field remains.
func (o Options) loadProviderSchema(typeName string, sdk schemas.SDK) *schemas.Type {
	for _, provider := range o.Schema.Providers() {
		if !slices.Contains(provider.ResourceNames(), typeName) {
			continue
		}
		config, err := provider.Config()
		if err != nil {
			panic(err)
		}
		config.Fields = slices.DeleteFunc(o.removeAvoidedFields(config.Fields, 0), func(f *schemas.Field) bool {
			c := schemas.Case{SDK: sdk, Config: &schemas.Type{Fields: schemas.Fields{f}}, Steps: []*schemas.Step{{Kind: schemas.Refresh}}}
			return c.Validate() != nil
		})
		if len(config.Fields) > 0 {
			return config
		}
	}
	return nil
}
