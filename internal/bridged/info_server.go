package bridged

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/schemas"
)

const rawStateDeltaKey = "__pulumi_raw_state_delta"

// removeRawStateDelta removes the delta from the state in a response, if the settings turn it off.
// The bridge has no switch for this.
func removeRawStateDelta(settings *schemas.Bridge, response any) {
	state, ok := response.(interface{ GetProperties() *structpb.Struct })
	if ok && settings != nil && settings.RawStateDelta != nil && !*settings.RawStateDelta {
		delete(state.GetProperties().GetFields(), rawStateDeltaKey)
	}
}
