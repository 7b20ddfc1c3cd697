// Package faults injects faults between Pulumi's engine and the bridge, to test that the comparison detects them.
package faults

import (
	"errors"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crosstest/crosstest/puludriver"
)

// A Fault is a bug that the bridge could have.
type Fault = puludriver.Interceptor

// mutateRequest mutates each request of one type, and mutateReply each reply.
func mutateRequest[Request proto.Message](mutate func(Request)) Fault {
	return func(_ string, request, _ proto.Message, send func() error) error {
		if typed, ok := request.(Request); ok {
			mutate(typed)
		}
		return send()
	}
}

func mutateReply[Request, Reply proto.Message](mutate func(Request, Reply)) Fault {
	return func(_ string, request, reply proto.Message, send func() error) error {
		err := send()
		if typed, ok := request.(Request); ok && err == nil {
			mutate(typed, reply.(Reply))
		}
		return err
	}
}

// restrictToMethod applies fault to one method, since Diff and DiffConfig share their message types.
func restrictToMethod(method string, fault Fault) Fault {
	return func(called string, request, reply proto.Message, send func() error) error {
		if called != method {
			return send()
		}
		return fault(called, request, reply, send)
	}
}

// The faults in planning.
var (
	DiffLost = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		r.Reset()
		r.Changes = rpc.DiffResponse_DIFF_NONE
	}))
	NeedlessReplace = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) { r.Replaces = r.Diffs }))
	WrongPath       = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		if r.Changes == rpc.DiffResponse_DIFF_SOME && len(r.Replaces) == 0 {
			r.HasDetailedDiff, r.DetailedDiff = true, map[string]*rpc.PropertyDiff{"elsewhere": {Kind: rpc.PropertyDiff_UPDATE}}
		}
	}))
	ReplacePathLost = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) {
		for _, d := range r.DetailedDiff {
			d.Kind = rpc.PropertyDiff_UPDATE
		}
	}))
	DeletesFirst = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) { r.DeleteBeforeReplace = true }))
	WrongPreview = mutateReply(func(request *rpc.CreateRequest, r *rpc.CreateResponse) {
		if request.Preview {
			corruptStrings(r.Properties)
		}
	})
	UnknownLost = restrictToMethod("Check", mutateRequest(func(request *rpc.CheckRequest) {
		walkValues(request.News, func(v *structpb.Value) {
			if v.GetStringValue() == plugin.UnknownStringValue {
				v.Kind = &structpb.Value_StringValue{}
			}
		})
	}))
	ValidationLost = restrictToMethod("Check", func(_ string, request, reply proto.Message, _ func() error) error {
		reply.(*rpc.CheckResponse).Inputs = request.(*rpc.CheckRequest).News
		return nil
	})
)

// The faults in applying.
var (
	WrongInput = mutateRequest(func(request *rpc.CreateRequest) {
		if !request.Preview {
			corruptStrings(request.Properties)
		}
	})
	EmptyIsNull = restrictToMethod("Check", mutateRequest(func(request *rpc.CheckRequest) {
		for name, v := range request.News.GetFields() {
			if list := v.GetListValue(); list != nil && len(list.Values) == 0 {
				delete(request.News.Fields, name)
			}
		}
	}))
	WrongState = mutateReply(func(request *rpc.CreateRequest, r *rpc.CreateResponse) {
		if !request.Preview {
			corruptStrings(r.Properties)
		}
	})
	WrongPriorState       = mutateRequest(func(request *rpc.UpdateRequest) { corruptStrings(request.Olds) })
	SecretLost      Fault = func(_ string, _, reply proto.Message, send func() error) error {
		err := send()
		switch r := reply.(type) {
		case *rpc.CheckResponse:
			unwrapSecrets(r.Inputs)
		case *rpc.CreateResponse:
			unwrapSecrets(r.Properties)
		}
		return err
	}
	TimeoutLost   = mutateRequest(func(request *rpc.CreateRequest) { request.Timeout = 0 })
	PrivateLost   = mutateRequest(func(request *rpc.UpdateRequest) { delete(request.Olds.Fields, "__meta") })
	DeleteSkipped = restrictToMethod("Delete", func(string, proto.Message, proto.Message, func() error) error { return nil })
	UpdateFails   = restrictToMethod("Update", func(string, proto.Message, proto.Message, func() error) error { return errors.New("planted") })
	CreateFails   = restrictToMethod("Create", func(_ string, request, _ proto.Message, send func() error) error {
		if request.(*rpc.CreateRequest).Preview {
			return send()
		}
		return errors.New("planted")
	})
)

// The faults in reading, upgrading and invoking.
var (
	DriftMissed = mutateReply(func(request *rpc.ReadRequest, r *rpc.ReadResponse) {
		r.Id, r.Properties = request.Id, request.Properties
	})
	WrongRead       = mutateReply(func(_ *rpc.ReadRequest, r *rpc.ReadResponse) { corruptStrings(r.Properties) })
	ImporterSkipped = mutateRequest(func(request *rpc.ReadRequest) {
		request.Properties = &structpb.Struct{Fields: map[string]*structpb.Value{"id": structpb.NewStringValue(request.Id)}}
	})
	VersionLost = mutateReply(func(_ *rpc.CreateRequest, r *rpc.CreateResponse) { delete(r.Properties.GetFields(), "__meta") })
	// WrongOldState corrupts the state that an upgrader receives.
	WrongOldState  = restrictToMethod("Diff", mutateRequest(func(request *rpc.DiffRequest) { corruptStrings(request.Olds) }))
	WrongArgument  = mutateRequest(func(request *rpc.InvokeRequest) { corruptStrings(request.Args) })
	WrongResult    = mutateReply(func(_ *rpc.InvokeRequest, r *rpc.InvokeResponse) { corruptStrings(r.Return) })
	WrongConfigure = mutateRequest(func(request *rpc.ConfigureRequest) { corruptStrings(request.Args) })
)

// SiblingAttribute is the attribute that WrongSibling changes.
const SiblingAttribute = "sibling"

// The faults adjacent to a normalization or a known divergence, which must still be detected.
var (
	WrongSibling Fault = func(_ string, request, _ proto.Message, send func() error) error {
		var inputs *structpb.Struct
		switch typed := request.(type) {
		case *rpc.CreateRequest:
			inputs = typed.Properties
		case interface{ GetArgs() *structpb.Struct }:
			inputs = typed.GetArgs()
		}
		if v := inputs.GetFields()[SiblingAttribute]; v != nil {
			v.Kind = &structpb.Value_StringValue{StringValue: "wrong"}
		}
		return send()
	}
	Reversed     = mutateRequest(func(request *rpc.CreateRequest) { reverseLists(request.Properties) })
	OldsReversed = restrictToMethod("Diff", mutateRequest(func(request *rpc.DiffRequest) { reverseLists(request.Olds) }))
	WrongUpdate  = mutateRequest(func(request *rpc.UpdateRequest) {
		request.IgnoreChanges = nil
		corruptStrings(request.News)
	})
	BlockDropped   = mutateRequest(func(request *rpc.CreateRequest) { delete(request.Properties.Fields, "rule") })
	KeyInCamelCase = mutateRequest(func(request *rpc.CreateRequest) {
		tags := request.Properties.Fields["tags"].GetStructValue().GetFields()
		tags["costCenter"] = tags["cost_center"]
		delete(tags, "cost_center")
	})
	PathsLost = restrictToMethod("Diff", mutateReply(func(_ *rpc.DiffRequest, r *rpc.DiffResponse) { r.Diffs, r.DetailedDiff = nil, nil }))
)

func unwrapSecrets(object *structpb.Struct) {
	walkValues(object, func(v *structpb.Value) {
		if fields := v.GetStructValue().GetFields(); fields[resource.SigKey].GetStringValue() == resource.SecretSig {
			v.Kind = fields["value"].Kind
		}
	})
}

func reverseLists(object *structpb.Struct) {
	walkValues(object, func(v *structpb.Value) { slices.Reverse(v.GetListValue().GetValues()) })
}

// corruptStrings changes each known string outside metadataKeys.
func corruptStrings(object *structpb.Struct) {
	walkValues(object, func(v *structpb.Value) {
		if text := v.GetStringValue(); text != "" && text != plugin.UnknownStringValue {
			v.Kind = &structpb.Value_StringValue{StringValue: text + "!"}
		}
	})
}

var metadataKeys = []string{"id", "version", "__meta", "__defaults", "__pulumi_raw_state_delta", resource.SigKey}

func walkValues(object *structpb.Struct, mutate func(*structpb.Value)) {
	var visit func(*structpb.Value)
	visit = func(v *structpb.Value) {
		mutate(v)
		walkValues(v.GetStructValue(), mutate)
		for _, item := range v.GetListValue().GetValues() {
			visit(item)
		}
	}
	for name, v := range object.GetFields() {
		if !slices.Contains(metadataKeys, name) {
			visit(v)
		}
	}
}
