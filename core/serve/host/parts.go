package host

import (
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/stash"
)

// NewDataPart returns an SDK part that holds a value as raw JSON, which keeps its digits and the order of its keys.
// The top level of a small object is a map, because the SDK wraps any other data for a 0.3 client.
func NewDataPart(value *jsondoc.Value) *a2a.Part {
	text := value.String()
	if len(text) >= jsondoc.LargeBytes {
		return a2a.NewDataPart(sdkfix.LargeData{JSON: text})
	}
	if value.Kind() != jsondoc.Object {
		return a2a.NewDataPart(json.RawMessage(text))
	}

	data := map[string]any{}
	for _, member := range value.Members() {
		data[member.Key] = json.RawMessage(member.Value.String())
	}
	return a2a.NewDataPart(data)
}

// ToSDKParts converts our parts to the SDK's.
func ToSDKParts(parts ...protocol.Part) []*a2a.Part {
	converted := make([]*a2a.Part, len(parts))
	for i, part := range parts {
		converted[i] = toSDKPart(part)
	}
	return converted
}

func toSDKPart(part protocol.Part) *a2a.Part {
	var converted *a2a.Part
	switch part.Kind {
	case protocol.DataPart:
		value, _ := jsondoc.Parse(part.Content) // It was valid JSON when it was decoded.
		converted = NewDataPart(value)
	case protocol.FilePart:
		converted = a2a.NewRawPart([]byte(part.Content))
	case protocol.LinkPart:
		converted = a2a.NewFileURLPart(a2a.URL(part.Content), "")
	case protocol.TextPart:
		converted = a2a.NewTextPart(part.Content)
	}

	converted.MediaType = part.MediaType
	converted.Filename = part.Filename
	converted.Metadata = toSDKMetadata(part.Metadata)
	return converted
}

func toSDKMetadata(metadata string) (converted map[string]any) {
	if metadata != "" {
		_ = json.Unmarshal([]byte(metadata), &converted) // What is not an object is left out.
	}

	return converted
}

// FromSDKMessage converts the SDK's message to ours.
func FromSDKMessage(message *a2a.Message) *protocol.Message {
	var stashed stash.Stash
	var decoder protocol.Decoder
	converted := decoder.DecodeRequest(encodeSendRequest(message, &stashed))
	if stashed.IsEmpty() {
		return converted
	}

	for i, part := range converted.Parts {
		if part.Kind == protocol.DataPart {
			converted.Parts[i].Content = stashed.Restore(part.Content)
		}
	}
	return converted
}

// DataOf returns a message's first data part or, failing that, its text if that is a JSON object. It returns nil
// if there is neither.
func DataOf(message *protocol.Message) *jsondoc.Value {
	for _, part := range message.Parts {
		if part.Kind == protocol.DataPart {
			value, _ := jsondoc.Parse(part.Content)
			return value
		}
	}

	if value, _ := jsondoc.Parse(message.Text()); value.Kind() == jsondoc.Object {
		return value
	}
	return nil
}

// encodeSendRequest returns the JSON of a request that sends a message, with its large data stashed.
func encodeSendRequest(message *a2a.Message, stashed *stash.Stash) string {
	return `{"message":` + string(wire.Encode(sdkfix.WithPlaceholders(message, stashed))) + `}`
}

// isTooDeep reports whether a message is nested deeper than our JSON reader allows.
func isTooDeep(message *a2a.Message) bool {
	return jsondoc.Check(encodeSendRequest(message, new(stash.Stash))) != nil
}
