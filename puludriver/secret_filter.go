package puludriver

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"

	"github.com/crosstest/crosstest/puludriver/internal/program"
	"github.com/crosstest/crosstest/puludriver/internal/shapes"
)

// The engine adds the secrets of a stack's configuration to a process-wide filter of its events, and never removes
// them. In this process one case's secrets would change the events of all others, so each operation has its own filter.

// filterBypassDecrypter is config.NopDecrypter, except that it gives the process-wide filter no secrets. The engine
// decrypts each secret for that filter, one batch each, before it does anything else.
type filterBypassDecrypter struct {
	config.Decrypter
	remainingBatchCount atomic.Int64
}

func newFilterBypassDecrypter(values program.StackConfig) *filterBypassDecrypter {
	d := &filterBypassDecrypter{Decrypter: config.NopDecrypter}
	for _, value := range values {
		if value.Secret {
			d.remainingBatchCount.Add(1)
		}
	}
	return d
}

func (d *filterBypassDecrypter) BatchDecrypt(ctx context.Context, ciphertexts []string) ([]string, error) {
	if d.remainingBatchCount.Add(-1) >= 0 {
		return make([]string, len(ciphertexts)), nil
	}
	return d.Decrypter.BatchDecrypt(ctx, ciphertexts)
}

// filterConfigSecrets redacts the secrets of values in text. Like the engine, it skips short and boolean ones.
func filterConfigSecrets(values program.StackConfig, text string) string {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if v := values[name]; v.Secret && len(v.Text) >= 3 && !strings.EqualFold(v.Text, "true") && !strings.EqualFold(v.Text, "false") {
			text = strings.ReplaceAll(text, v.Text, shapes.SecretPlaceholder)
		}
	}
	return text
}
