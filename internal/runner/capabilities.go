package runner

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/crosstest/crosstest/generate"
	"github.com/crosstest/crosstest/internal/bridged"
	"github.com/crosstest/crosstest/internal/bridges"
	"github.com/crosstest/crosstest/puludriver"
)

// listMissingFeatures returns the generator features that need a capability which is false.
func listMissingFeatures(capabilities bridged.Capabilities) (missing []generate.Feature) {
	for feature, supported := range map[generate.Feature]bool{
		generate.Framework: capabilities.Framework, generate.Function: capabilities.Functions,
		generate.WriteOnly: capabilities.WriteOnly, generate.AccuratePreviews: capabilities.AccuratePreviews,
	} {
		if !supported {
			missing = append(missing, feature)
		}
	}
	return missing
}

// checkBridgeSupport returns an error if job cannot run on a bridge in another process.
func checkBridgeSupport(job puludriver.Job, bridge bridges.Source, capabilities bridged.Capabilities) error {
	if !job.Described || !reflect.ValueOf(job.Overrides).IsZero() {
		return fmt.Errorf("a provider or settings written in Go cannot be sent to bridge %s: require that version in your go.mod", bridge)
	}
	missing := listMissingFeatures(capabilities)
	if len(missing) == 0 {
		return nil
	}
	for _, feature := range generate.Features(job.Case) {
		if slices.Contains(missing, feature) {
			return fmt.Errorf("the case uses the feature %q, which bridge %s lacks", feature, bridge)
		}
	}
	return nil
}
