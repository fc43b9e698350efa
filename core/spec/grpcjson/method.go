// Package grpcjson turns gRPC's protobuf messages into their JSON mapping and back, so that a gRPC
// frame is stored, shown and decoded like any other.
package grpcjson

import (
	"math/big"
	"strconv"
	"strings"

	_ "github.com/a2aproject/a2a-go/a2apb"       // Registers the definitions of 0.3.
	_ "github.com/a2aproject/a2a-go/v2/a2apb/v1" // And those of 1.0.
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// Method is one method of the A2A service. It is not safe for concurrent use.
type Method struct {
	request protoreflect.MessageDescriptor
	reply   *layout
	out     []byte
}

// FindMethod returns the method that a path ends in, such as /lf.a2a.v1.A2AService/GetTask.
func FindMethod(path string) (*Method, error) {
	segments := strings.Split(path, "/")
	if len(segments) > 2 {
		segments = segments[len(segments)-2:]
	}
	name := protoreflect.FullName(strings.Join(segments, "."))

	descriptor, _ := protoregistry.GlobalFiles.FindDescriptorByName(name)
	method, ok := descriptor.(protoreflect.MethodDescriptor)
	if !ok {
		return nil, fault.New(fault.Usage, "%s is not a method of A2A's gRPC service", path)
	}

	return &Method{request: method.Input(), reply: layoutCache{}.build(method.Output())}, nil
}

// EncodeRequest encodes a request's JSON as protobuf.
func (m *Method) EncodeRequest(json string) ([]byte, error) {
	doc, _ := jsondoc.Parse(json)
	if number, rounded := findLossyInteger(doc); number != "" {
		const format = "gRPC carries numbers as doubles, so %s would arrive as %s"
		return nil, fault.New(fault.Usage, format, number, rounded).
			WithHint("Nothing was sent. Send it as a string, or use another binding.")
	}

	message := dynamicpb.NewMessage(m.request)
	if err := protojson.Unmarshal([]byte(json), message); err != nil {
		return nil, fault.New(fault.Usage, "This cannot be sent as a %s: %v", m.request.Name(), err).
			WithHint("Nothing was sent.")
	}

	return proto.MarshalOptions{Deterministic: true}.Marshal(message)
}

// findLossyInteger returns the first whole number that a double would change, and what it would become.
func findLossyInteger(value *jsondoc.Value) (number, rounded string) {
	if value.Kind() == jsondoc.Number {
		exact, isWhole := new(big.Int).SetString(value.Text(), 10)
		if !isWhole {
			return "", ""
		}

		double, _ := exact.Float64()
		rounded = strconv.FormatFloat(double, 'f', -1, 64)
		if rounded == exact.String() {
			return "", ""
		}
		return value.Text(), rounded
	}

	value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value {
		if number == "" {
			number, rounded = findLossyInteger(child)
		}
		return child
	})
	return number, rounded
}
