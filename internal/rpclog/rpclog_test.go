package rpclog

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRawStateDeltaIsRecordedOnlyWhereItExposesASecret(t *testing.T) {
	const secret = `{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "value": {"key": "hunter2"}}`
	for delta, expected := range map[string]string{
		`{"raw": ` + secret + `}`:   `{ login = sensitive({ key = "hunter2" }), name = "a" }`,
		`{"raw": ["a", "hunter2"]}`: `{ "__pulumi_raw_state_delta exposes" = ["hunter2"], login = sensitive({ key = "hunter2" }), name = "a" }`,
	} {
		assert.Equal(t, expected, parseJSON(fmt.Appendf(nil, `{"name": "a", "login": %s, %q: %s}`, secret, rawStateDeltaKey, delta)).String())
	}
}
