package protocol

import (
	"encoding/base64"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// FileBytes is what a file's bytes field holds on 0.3's REST and gRPC bindings. The SDKs disagree, and each
// takes the other's form for the file itself, so a wrong guess would corrupt it silently.
type FileBytes string

const (
	// RawBytes is the file itself, as the protobuf definition and the JavaScript SDK have it.
	RawBytes FileBytes = "raw"
	// Base64Bytes is the file's base64 text, as the Python and Go SDKs have it.
	Base64Bytes FileBytes = "base64"
)

// FileBytesUnknown is the fault of a file that was not sent, because the agent may want either form.
const FileBytesUnknown fault.Code = "A2ADESK_ERR_FILE_BYTES_UNKNOWN"

// legacyProtoMessage returns the call's message as 0.3's protobuf is to carry it, or says why it cannot.
func (c Call) legacyProtoMessage() (Message, error) {
	message := c.Message
	if len(message.References) > 0 {
		return message, fault.New(fault.Usage, "This binding of A2A 0.3 has no field for referenced tasks").
			WithHint("Nothing was sent. Leave them out, or use another interface.")
	}

	message.Parts = slices.Clone(message.Parts)
	for i, part := range message.Parts {
		switch {
		case part.Kind == DataPart && jsondoc.KindOf(part.Content) != jsondoc.Object:
			const format = "This binding of A2A 0.3 carries only objects as data, not a JSON %s"
			return message, fault.New(fault.Usage, format, jsondoc.KindOf(part.Content)).
				WithHint("Nothing was sent. Wrap it in an object, or use another interface.")

		case part.Kind == FilePart && c.FileBytes == "":
			const reason = "On this binding of A2A 0.3, the Python and Go SDKs want a file in base64, and others want it raw"
			return message, fault.New(FileBytesUnknown, reason).
				WithHint("Nothing was sent. Say which this agent wants, or use another interface.")

		case part.Kind == FilePart && c.FileBytes == Base64Bytes:
			message.Parts[i].Content = base64.StdEncoding.EncodeToString([]byte(part.Content))
		}
	}

	return message, nil
}
