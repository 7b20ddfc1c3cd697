package bridged

import (
	"context"
	"encoding/json"
	"io"
	"runtime"
	"sync"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/spf13/afero"

	"github.com/crosstest/crosstest/internal/guard"
	"github.com/crosstest/crosstest/trace"
)

// Package is what a Pulumi SDK for one release would be generated from. It is plain data.
type Package struct {
	// Schema is the generated Pulumi schema, as JSON.
	Schema []byte
	// Version is the version of the plugin that the SDK requests. If it is empty, the SDK requests none.
	Version string
	// Failure, if set, is why the bridge could not generate it. Pulumi can then do nothing at all.
	Failure string
	// Panics holds the panic behind Failure, if there was one.
	Panics []trace.Panic
	// The members are keyed by Terraform name.
	Resources, DataSources, Functions map[string]Member
	Config                            Member
}

// Member says what a resource, a data source or a function is called in Pulumi.
type Member struct {
	Token string
	// Renames contains the explicit Pulumi names, by dotted Terraform path.
	Renames map[string]string
	// DeletesFirst is set if the settings make every replacement delete first, and AutoNamed if a name can.
	DeletesFirst, AutoNamed bool
}

// DescribeMembers returns a provider's Package without its schema.
func DescribeMembers(provider info.Provider) Package {
	p := Package{
		Resources: map[string]Member{}, DataSources: map[string]Member{}, Functions: describeFunctions(provider),
		Config: newMember("pulumi:providers:"+provider.Name, provider.Config),
	}
	for name, r := range provider.Resources {
		m := newMember(string(r.Tok), r.Fields)
		m.DeletesFirst, m.AutoNamed = r.DeleteBeforeReplace, len(r.UniqueNameFields) > 0
		for _, field := range r.Fields {
			m.AutoNamed = m.AutoNamed || field != nil && field.Default != nil && field.Default.AutoNamed
		}
		p.Resources[name] = m
	}
	for name, d := range provider.DataSources {
		p.DataSources[name] = newMember(string(d.Tok), d.Fields)
	}
	return p
}

func newPackage(ctx context.Context, provider info.Provider) (Package, error) {
	p := DescribeMembers(provider)
	p.Version = provider.Version
	spec, err := generateSchema(ctx, provider)
	if err == nil {
		p.Schema, err = json.Marshal(spec)
	}
	return p, err
}

func newMember(token string, fields map[string]*info.Schema) Member {
	m := Member{Token: token, Renames: map[string]string{}}
	var add func(prefix string, fields map[string]*info.Schema)
	add = func(prefix string, fields map[string]*info.Schema) {
		for name, field := range fields {
			if field != nil && field.Name != "" {
				m.Renames[prefix+name] = field.Name
			}
			for ; field != nil; field = field.Elem {
				add(prefix+name+".", field.Fields)
			}
		}
	}
	add("", fields)
	return m
}

// generating guards the counters that tfgen keeps in package variables.
var generating sync.Mutex

// generateSchema runs tfgen until it has the schema. tfgen.GenerateSchema leaks a listening plugin host, and Generate goes on
// to write files.
func generateSchema(ctx context.Context, provider info.Provider) (spec *pschema.PackageSpec, err error) {
	generating.Lock()
	defer generating.Unlock()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				err = guard.NewPanicError(cause)
			}
		}()
		provider.SchemaPostProcessor = func(generated *pschema.PackageSpec) {
			spec = generated
			runtime.Goexit()
		}
		options := tfgen.GeneratorOptions{
			Package: provider.Name, Version: provider.Version, Language: tfgen.Schema, ProviderInfo: provider,
			Root: afero.NewMemMapFs(), PluginHost: NopHost{}, SkipDocs: true, SkipExamples: true,
			Sink: diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never}),
		}
		enableFlag(&options, "XInMemoryDocs")
		var generator *tfgen.Generator
		if generator, err = tfgen.NewGenerator(options); err == nil {
			err = runGenerator(context.WithoutCancel(ctx), generator)
		}
	}()
	<-done
	return spec, err
}
