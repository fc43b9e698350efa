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

// Find returns the method that a path ends in, such as /lf.a2a.v1.A2AService/GetTask.
func Find(path string) (*Method, error) {
	segments := strings.Split(path, "/")
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(strings.Join(segments[max(len(segments)-2, 0):], ".")))
	method, isMethod := found.(protoreflect.MethodDescriptor)
	if !isMethod {
		return nil, fault.New(fault.Usage, "%s is not a method of A2A's gRPC service", path)
	}
	return &Method{request: method.Input(), reply: layouts{}.of(method.Output())}, nil
}

// Request encodes a request's JSON as protobuf.
func (m *Method) Request(json string) ([]byte, error) {
	doc, _ := jsondoc.Parse(json)
	if number, becomes := rounded(doc); number != "" {
		return nil, fault.New(fault.Usage, "gRPC carries numbers as doubles, so %s would arrive as %s", number, becomes).
			WithHint("Nothing was sent. Send it as a string, or use another binding.")
	}

	message := dynamicpb.NewMessage(m.request)
	if err := protojson.Unmarshal([]byte(json), message); err != nil {
		return nil, fault.New(fault.Usage, "This cannot be sent as a %s: %v", m.request.Name(), err).WithHint("Nothing was sent.")
	}

	return proto.MarshalOptions{Deterministic: true}.Marshal(message)
}

// rounded finds a whole number that a double would change.
func rounded(value *jsondoc.Value) (number, becomes string) {
	if value.Kind() == jsondoc.Number {
		exact, isWhole := new(big.Int).SetString(value.Text(), 10)
		if !isWhole {
			return "", ""
		}

		double, _ := exact.Float64()
		becomes = strconv.FormatFloat(double, 'f', -1, 64)
		if becomes != exact.String() {
			return value.Text(), becomes
		}
	}

	value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value {
		if number == "" {
			number, becomes = rounded(child)
		}
		return child
	})

	return number, becomes
}
