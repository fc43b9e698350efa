// Package grpcjson turns gRPC's protobuf messages into their JSON mapping and back, so that a gRPC
// frame is stored, shown and decoded like any other.
package grpcjson

import (
	"errors"
	"strings"
	"sync"

	_ "github.com/a2aproject/a2a-go/a2apb"       // Registers the definitions of 0.3.
	_ "github.com/a2aproject/a2a-go/v2/a2apb/v1" // And those of 1.0.
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/stash"
)

// Method is one method of the A2A service. It is not safe for concurrent use.
type Method struct {
	descriptor protoreflect.MethodDescriptor
	request    *layout
	reply      *layout
	out        []byte
}

// foundMethods holds a Method for each name that has been found, because a layout takes longer to build than to use.
var foundMethods sync.Map

// FindMethod returns the method that a path ends in, such as /lf.a2a.v1.A2AService/GetTask.
// With an error, it returns a method that can only decode, and knows no fields.
func FindMethod(path string) (*Method, error) {
	segments := strings.Split(path, "/")
	if len(segments) > 2 {
		segments = segments[len(segments)-2:]
	}
	name := protoreflect.FullName(strings.Join(segments, "."))

	if found, ok := foundMethods.Load(name); ok {
		return new(found.(Method)), nil
	}

	descriptor, _ := protoregistry.GlobalFiles.FindDescriptorByName(name)
	method, ok := descriptor.(protoreflect.MethodDescriptor)
	if !ok {
		unknown := &Method{request: new(layout), reply: new(layout)}
		return unknown, fault.New(fault.Usage, "%s is not a method of A2A's gRPC service", path)
	}

	layouts := layoutCache{}
	found := Method{descriptor: method, request: layouts.build(method.Input()), reply: layouts.build(method.Output())}
	foundMethods.Store(name, found)

	return &found, nil
}

// DecodeRequest is DecodeReply for a request.
func (m *Method) DecodeRequest(message []byte) string { return m.decode(m.request, message) }

// EncodeReply encodes a reply's JSON as protobuf. It leaves out the fields that are not defined.
func (m *Method) EncodeReply(json string) (*Message, error) {
	if m.descriptor == nil {
		return nil, errors.New("the method is not one of A2A's")
	}

	return encodeWithStash(m.descriptor.Output(), m.reply, json, protojson.UnmarshalOptions{DiscardUnknown: true})
}

// EncodeRequest encodes a request's JSON as protobuf.
func (m *Method) EncodeRequest(json string) (*Message, error) {
	var reader jsondoc.Reader
	reader.Reset(json)
	if number, rounded := findLossyInteger(&reader); number != "" {
		const format = "gRPC carries numbers as doubles, so %s would arrive as %s"
		return nil, fault.New(fault.Usage, format, number, rounded).
			WithHint("Nothing was sent. Send it as a string, or use another binding.")
	}

	message, err := encodeWithStash(m.descriptor.Input(), m.request, json, protojson.UnmarshalOptions{})
	if err != nil {
		return nil, fault.New(fault.Usage, "This cannot be sent as a %s: %v", m.descriptor.Input().Name(), err).
			WithHint("Nothing was sent.")
	}
	return message, nil
}

// encodeWithStash keeps large data away from protojson, which would build a message for each value in it.
func encodeWithStash(
	descriptor protoreflect.MessageDescriptor, l *layout, json string, options protojson.UnmarshalOptions,
) (*Message, error) {
	var stashed stash.Stash
	json, err := stashed.Extract(json)
	if err != nil {
		return nil, err
	}

	encoded, err := encode(descriptor, json, options)
	if err != nil {
		return nil, err
	}
	return restore(l, encoded, &stashed)
}

func encode(
	descriptor protoreflect.MessageDescriptor, json string, options protojson.UnmarshalOptions,
) ([]byte, error) {
	message := dynamicpb.NewMessage(descriptor)
	if err := options.Unmarshal([]byte(json), message); err != nil {
		return nil, err
	}
	return proto.MarshalOptions{Deterministic: true}.Marshal(message)
}

// ExtractFromRequest returns the request of the method at a path, with placeholders for its large data parts.
// It returns nil if there are none, or if the request cannot be read.
func ExtractFromRequest(path string, request []byte, stashed *stash.Stash) []byte {
	m, err := FindMethod(path)
	if err != nil {
		return nil
	}

	json, err := stashed.Extract(m.DecodeRequest(request))
	if err != nil || stashed.IsEmpty() {
		return nil
	}

	extracted, _ := encode(m.descriptor.Input(), json, protojson.UnmarshalOptions{DiscardUnknown: true})
	return extracted
}

// RestoreInReply returns a reply of the method at a path, with each placeholder replaced by what it stands for.
// It fails if protobuf cannot carry that data.
func RestoreInReply(path string, reply []byte, stashed *stash.Stash) (*Message, error) {
	m, err := FindMethod(path)
	if err != nil {
		return nil, err
	}
	return restore(m.reply, reply, stashed)
}
