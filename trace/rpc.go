package trace

// RPC is the bridge's reply to one call, in Pulumi's names and shapes.
type RPC struct {
	// Method is the gRPC method, such as "Check".
	Method string
	// Subject is the name of the resource, or the token of the function. It is empty for other calls.
	Subject string
	// Preview is set on a Create or an Update that is part of a preview.
	Preview bool
	// Reply holds the fields of the reply, or the details of Error.
	Reply Value
	Error string
}
