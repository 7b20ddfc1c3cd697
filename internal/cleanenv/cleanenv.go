// Package cleanenv hides the user's environment variables from the engine, the bridge and the SDKs, which run in this
// process.
package cleanenv

import (
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
)

// preservedVariables are read only by the pulumi CLI, which gets its own environment. Other tests in the same process
// may need them.
var preservedVariables = []string{"PULUMI_HOME", "PULUMI_ACCESS_TOKEN", "PULUMI_BACKEND_URL", "PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"}

func shouldHide(name string) bool {
	return strings.HasPrefix(name, "TF_LOG") || name == "TF_ACC_LOG_PATH" || name == "TF_SCHEMA_PANIC_ON_ERROR" ||
		strings.HasPrefix(name, "PULUMI_") && !slices.Contains(preservedVariables, name)
}

var state struct {
	sync.Mutex
	callerCount int
	hidden      map[string]string
	log         io.Writer
}

// Enter unsets those variables, and silences the standard logger that SDKv2 writes its trace to, until every caller has
// called leave.
func Enter() (leave func()) {
	state.Lock()
	defer state.Unlock()
	if state.callerCount++; state.callerCount == 1 {
		state.hidden, state.log = map[string]string{}, log.Writer()
		log.SetOutput(io.Discard)
		for _, entry := range os.Environ() {
			if name, value, _ := strings.Cut(entry, "="); shouldHide(name) && os.Unsetenv(name) == nil {
				state.hidden[name] = value
			}
		}
	}
	return func() {
		state.Lock()
		defer state.Unlock()
		if state.callerCount--; state.callerCount == 0 {
			log.SetOutput(state.log)
			for name, value := range state.hidden {
				_ = os.Setenv(name, value) // The name came from os.Environ, so it is valid.
			}
		}
	}
}
