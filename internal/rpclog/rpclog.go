// Package rpclog records the bridge's replies to the engine, for exact baselines.
package rpclog

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/crosstest/crosstest/trace"
)

// A Log collects replies. It is safe for concurrent use, and a nil Log records nothing.
type Log struct {
	mu   sync.Mutex
	rpcs []trace.RPC
}

// Record adds the reply to a call of the gRPC method, or its error.
func (l *Log) Record(method string, request any, reply proto.Message, err error) {
	if l == nil {
		return
	}
	rpc := trace.RPC{Method: path.Base(method)}
	switch r := request.(type) {
	case interface{ GetUrn() string }:
		if urn := resource.URN(r.GetUrn()); urn.IsValid() {
			rpc.Subject = urn.Name()
		}
	case *pulumirpc.InvokeRequest:
		rpc.Subject = r.GetTok()
	}
	if r, ok := request.(interface{ GetPreview() bool }); ok {
		rpc.Preview = r.GetPreview()
	}
	if err == nil {
		rpc.Reply = convertReply(reply)
	} else {
		failure := status.Convert(err)
		rpc.Error = failure.Code().String() + ": " + failure.Message()
		for _, detail := range failure.Details() {
			if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
				// Error already has the reasons, and is normalized as a message.
				partial.Reasons = nil
				rpc.Reply = convertReply(partial)
			}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rpcs = append(l.rpcs, rpc)
}

// Drain returns the replies since the last call.
func (l *Log) Drain() (rpcs []trace.RPC) {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	rpcs, l.rpcs = l.rpcs, nil
	return rpcs
}

func convertReply(reply proto.Message) trace.Value {
	switch r := reply.(type) {
	case *pulumirpc.GetSchemaResponse:
		return parseJSON([]byte(r.GetSchema()))
	case *pulumirpc.GetMappingResponse:
		return parseJSON(fmt.Appendf(nil, `{"provider": %q, "data": %s}`, r.GetProvider(), cmp.Or(string(r.GetData()), "null")))
	}
	encoded, err := protojson.Marshal(reply)
	if err != nil {
		return trace.MapValue(map[string]trace.Value{"invalid": trace.StringValue(err.Error())})
	}
	v := parseJSON(encoded)
	for i, field := range v.Keys {
		// The order of these depends on map iteration, and has no meaning.
		if slices.Contains([]string{"failures", "diffs", "replaces", "stables"}, field) {
			slices.SortFunc(v.Items[i].Items, trace.Compare)
		}
	}
	return v
}

func parseJSON(encoded []byte) trace.Value {
	var decoded any
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return trace.MapValue(map[string]trace.Value{"invalid": trace.StringValue(string(encoded))})
	}
	return convertJSON(decoded)
}

// rawStateDeltaKey holds an encoding that is private to the bridge. A record has its effect on the state that
// the provider receives, and the secrets that it exposes.
const rawStateDeltaKey = "__pulumi_raw_state_delta"

func convertJSON(decoded any) trace.Value {
	switch v := decoded.(type) {
	case bool:
		return trace.BoolValue(v)
	case float64:
		return trace.FloatValue(v)
	case string:
		if v == plugin.UnknownStringValue {
			return trace.UnknownValue
		}
		return trace.StringValue(v)
	case []any:
		items := make([]trace.Value, len(v))
		for i, item := range v {
			items[i] = convertJSON(item)
		}
		return trace.ListValue(items...)
	case map[string]any:
		if v[resource.SigKey] == resource.SecretSig {
			secret := convertJSON(v["value"])
			secret.Secret = true
			return secret
		}
		entries := make(map[string]trace.Value, len(v))
		for key, item := range v {
			if key != rawStateDeltaKey {
				entries[key] = convertJSON(item)
			}
		}
		if exposed := findExposedSecrets(convertJSON(v[rawStateDeltaKey]), trace.MapValue(entries)); exposed != nil {
			entries[rawStateDeltaKey+" exposes"] = trace.StringList(exposed)
		}
		return trace.MapValue(entries)
	default:
		return trace.Value{}
	}
}

// RequestSchema calls GetSchema and GetMapping, which code generation uses and a deployment does not.
// conn must record the replies and the errors.
func RequestSchema(ctx context.Context, conn grpc.ClientConnInterface) {
	client := pulumirpc.NewResourceProviderClient(conn)
	_, _ = client.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
	_, _ = client.GetMapping(ctx, &pulumirpc.GetMappingRequest{Key: "terraform"})
}

// findExposedSecrets returns the strings that are secret in properties and plaintext in delta.
func findExposedSecrets(delta, properties trace.Value) []string {
	if delta.Kind == trace.Null {
		return nil
	}
	secrets, exposed := listStrings(properties, true), listStrings(delta, false)
	if exposed = slices.DeleteFunc(exposed, func(text string) bool { return !slices.Contains(secrets, text) }); len(exposed) == 0 {
		return nil
	}
	slices.Sort(exposed)
	return slices.Compact(exposed)
}

// listStrings returns the nonempty strings in v that are inside a secret, or those that are not.
func listStrings(v trace.Value, secret bool) (texts []string) {
	if v.Kind == trace.String && v.Text != "" && v.Secret == secret {
		return []string{v.Text}
	}
	for _, item := range v.Items {
		item.Secret = item.Secret || v.Secret
		texts = append(texts, listStrings(item, secret)...)
	}
	return texts
}
