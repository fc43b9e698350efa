package host

import (
	"encoding/gob"
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/protocol"
)

// The SDK copies tasks with gob. Raw JSON is how a data part keeps its digits and the order of its columns.
func init() { gob.Register(json.RawMessage{}) }

// DataPart keeps an object's top level a map, which is all that the SDK can pass to a 0.3 client unwrapped.
func DataPart(value *jsondoc.Value) *a2a.Part {
	if value.Kind() != jsondoc.Object {
		return a2a.NewDataPart(json.RawMessage(value.String()))
	}

	data := map[string]any{}
	for _, m := range value.Members() {
		data[m.Key] = json.RawMessage(m.Value.String())
	}
	return a2a.NewDataPart(data)
}

// Parts turns our parts into the SDK's.
func Parts(parts ...protocol.Part) []*a2a.Part {
	made := make([]*a2a.Part, len(parts))
	for i, part := range parts {
		switch part.Kind {
		case protocol.DataPart:
			value, _ := jsondoc.Parse(part.Content) // It was JSON when it was decoded.
			made[i] = DataPart(value)
		case protocol.FilePart:
			made[i] = a2a.NewRawPart([]byte(part.Content))
		case protocol.LinkPart:
			made[i] = a2a.NewFileURLPart(a2a.URL(part.Content), "")
		case protocol.TextPart:
			made[i] = a2a.NewTextPart(part.Content)
		}

		made[i].MediaType = part.MediaType
		made[i].Filename = part.Filename
		_ = json.Unmarshal([]byte(part.Metadata), &made[i].Metadata) // With none, there is nothing to read.
	}

	return made
}

// ReadMessage turns the SDK's message into ours.
func ReadMessage(message *a2a.Message) *protocol.Message {
	return new(protocol.Decoder).DecodeSent(asSent(message))
}

func asSent(message *a2a.Message) string {
	encoded, _ := kv.Marshal(message) // It was decoded from the wire.
	return `{"message":` + string(encoded) + `}`
}

func isTooDeep(message *a2a.Message) bool {
	_, err := jsondoc.Parse(asSent(message))
	return err != nil
}
