package bridged

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"

	"github.com/crosstest/crosstest/fixtures"
)

// This package is also compiled beside other versions of the bridge. Where their packages or
// types differ it has build-tagged files, whose tags internal/bridges chooses. Switches come
// and go with almost every release, so those are looked up by name.

// defaultSettings are the flags that the large providers enable, in the bridge versions that have them.
var defaultSettings = []string{"EnableAccurateBridgePreview", "XSkipDetailedDiffForChanges"}

const accuratePreviews, zeroDefaultSchemaVersion = "EnableAccuratePFBridgePreview", "EnableZeroDefaultSchemaVersion"

// enableFlag sets a bool field of settings, and reports whether this bridge version has it.
func enableFlag[T any](settings *T, name string) bool {
	field := reflect.ValueOf(settings).Elem().FieldByName(name)
	if field.IsValid() {
		field.SetBool(true)
	}
	return field.IsValid()
}

// Capabilities says what a version of the bridge, with its SDKs, can serve.
type Capabilities struct{ Framework, Functions, WriteOnly, AccuratePreviews bool }

func getCapabilities() Capabilities {
	return Capabilities{
		Framework: hasFramework, Functions: hasFunctions, WriteOnly: fixtures.HasWriteOnly,
		AccuratePreviews: enableFlag(&info.Provider{}, accuratePreviews),
	}
}

// runGenerator calls Generate, which has had three signatures.
func runGenerator(ctx context.Context, generator *tfgen.Generator) (err error) {
	switch generate := any(generator.Generate).(type) {
	case func(context.Context) (*tfgen.GenerateSchemaResult, error):
		_, err = generate(ctx)
	case func() (*tfgen.GenerateSchemaResult, error):
		_, err = generate()
	case func() error:
		err = generate()
	default:
		err = fmt.Errorf("crosstest cannot call this bridge's Generate, which is a %T", generate)
	}
	return err
}
