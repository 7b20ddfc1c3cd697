package schemas

import "slices"

func (b *Bridge) grammar() grammar {
	return grammar{
		settings: []setting{
			{name: "accurate_previews", value: &b.AccuratePreviews}, {name: "zero_default_schema_version", value: &b.ZeroDefaultSchemaVersion},
			{name: "raw_state_delta", value: &b.RawStateDelta},
			{name: "auto_aliasing", value: &b.AutoAliasing}, {name: "tokens", value: &b.Tokens},
		},
		children: []child{
			bindSingle("provider", &b.Provider, asNode), bindRepeated("resource", &b.Resources), bindRepeated("data_source", &b.DataSources),
		},
	}
}

func (p *BridgedProvider) grammar() grammar {
	return grammar{
		settings: []setting{{name: "pre_configure", value: &p.PreConfigure}, {name: "pre_configure_secrets", value: &p.PreConfigureSecrets}},
		children: []child{bindRepeated("field", (*[]*BridgedField)(&p.Fields))},
	}
}

func (r *BridgedResource) grammar() grammar {
	return grammar{
		labels: []label{{kind: "type", value: &r.Type}},
		settings: []setting{
			{name: "delete_before_replace", value: &r.DeleteBeforeReplace}, {name: "token", value: &r.Token},
			{name: "aliases", value: &r.Aliases}, {name: "pre_check", value: &r.PreCheck}, {name: "compute_id", value: &r.ComputeID},
		},
		children: []child{bindRepeated("field", (*[]*BridgedField)(&r.Fields))},
	}
}

func (f *BridgedField) grammar() grammar {
	return grammar{
		labels: []label{{kind: "path", value: &f.Path}},
		settings: []setting{
			{name: "name", value: &f.Name}, {name: "type", value: &f.Type}, {name: "max_items_one", value: &f.MaxItemsOne},
			{name: "auto_name", value: &f.AutoName}, {name: "secret", value: &f.Secret}, {name: "force_new", value: &f.ForceNew},
			{name: "omit", value: &f.Omit}, {name: "extra", value: &f.Extra}, {name: "asset", value: &f.Asset},
			{name: "suppress_empty_map_elements", value: &f.SuppressEmptyMapElements}, {name: "transform", value: &f.Transform},
			{name: "transform_outputs", value: &f.TransformOutputs}, {name: "transform_from_state", value: &f.TransformFromState},
		},
		children: []child{bindSingle("naming", &f.Naming, asNode), bindSingle("default", &f.Default, asNode)},
	}
}

func (n *Naming) grammar() grammar {
	return grammar{settings: []setting{
		{name: "random_length", value: &n.RandomLength}, {name: "max_length", value: &n.MaxLength},
		{name: "separator", value: &n.Separator}, {name: "charset", value: &n.Charset},
		{name: "transform", value: &n.Transform}, {name: "post_transform", value: &n.PostTransform},
	}}
}

func (d *BridgedDefault) grammar() grammar {
	return grammar{settings: []setting{
		{name: "value", value: &d.Value}, {name: "env", value: &d.Env}, {name: "config", value: &d.Config}, {name: "compute", value: &d.Compute},
	}}
}

func (b *Bridge) copyChildren() {
	b.RawStateDelta, b.AutoAliasing = clonePointer(b.RawStateDelta, nil), clonePointer(b.AutoAliasing, nil)
	b.Provider = clonePointer(b.Provider, func(p *BridgedProvider) { p.Fields = cloneAll(p.Fields, (*BridgedField).copyChildren) })
	b.Resources = cloneAll(b.Resources, (*BridgedResource).copyChildren)
	b.DataSources = cloneAll(b.DataSources, (*BridgedResource).copyChildren)
}

func (r *BridgedResource) copyChildren() {
	r.Aliases, r.Fields = slices.Clone(r.Aliases), cloneAll(r.Fields, (*BridgedField).copyChildren)
}

func (f *BridgedField) copyChildren() {
	f.MaxItemsOne, f.Secret = clonePointer(f.MaxItemsOne, nil), clonePointer(f.Secret, nil)
	f.Naming, f.Default = clonePointer(f.Naming, nil), clonePointer(f.Default, nil)
}
