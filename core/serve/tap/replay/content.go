package replay

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/spec/protocol"
)

// content is what a message says, the same on every binding, without what differs each time that it is sent.
type content struct {
	value *jsondoc.Value
	// key is equal for contents that are written alike.
	key    string
	sentAt time.Time
}

// Members with these names, in any case and with any separators, are left out.
var (
	volatileInData = []string{
		"timestamp", "sentat", "requestedat", "traceparent", "tracestate", "correlationid", "idempotencykey", "nonce",
	}
	volatileInMetadata = []string{
		"messageid", "contextid", "taskid", "sessionid", "requestid", "invocationid", "traceid", "spanid", "baggage",
		"createdat", "mimetype",
	}
)

var separators = strings.NewReplacer("_", "", "-", "")

// minOwnIDLength keeps an id such as "1" from being found in every text.
const minOwnIDLength = 8

func contentOf(request *sent.Request, sentAt time.Time) *content {
	n := normalizer{request: request}

	var parts []*jsondoc.Value
	for _, part := range request.Parts {
		parts = append(parts, n.part(part))
	}

	constraints, _ := jsondoc.Parse(request.Constraints) // It is JSON, or empty.
	value := jsondoc.NewObject(
		jsondoc.Pair("parts", jsondoc.NewArray(parts...)),
		jsondoc.Pair("metadata", n.metadata(request.Metadata)),
		jsondoc.Pair("requestMetadata", n.metadata(request.RequestMetadata)),
		jsondoc.Pair("constraints", constraints),
	)

	return &content{value: value, key: value.SortedString(), sentAt: sentAt}
}

type normalizer struct{ request *sent.Request }

func (n normalizer) part(part protocol.Part) *jsondoc.Value {
	var body jsondoc.Member

	switch part.Kind {
	case protocol.TextPart:
		// Many callers send their data as a text.
		data, _ := jsondoc.Parse(part.Content)
		if kind := data.Kind(); kind != jsondoc.Object && kind != jsondoc.Array {
			data = jsondoc.NewString(part.Content)
		}
		body = jsondoc.Pair("text", n.value(data, false))

	case protocol.DataPart:
		data, _ := jsondoc.Parse(part.Content) // The decoder has read it.
		body = jsondoc.Pair("data", n.value(data, false))

	case protocol.LinkPart:
		body = jsondoc.Pair("url", jsondoc.NewString(part.Content))

	case protocol.FilePart:
		sum := sha256.Sum256([]byte(part.Content))
		body = jsondoc.Pair("sha256", jsondoc.NewString(hex.EncodeToString(sum[:])))
	}

	normalized := jsondoc.NewObject(body, jsondoc.Pair("metadata", n.metadata(part.Metadata)))

	// A media type of its own chooses among a skill's schemas.
	if part.Kind == protocol.DataPart && part.MediaType != "" && part.MediaType != "application/json" {
		normalized = normalized.With("mediaType", jsondoc.NewString(part.MediaType))
	}
	return normalized
}

// metadata returns nil if nothing lasting is in it.
func (n normalizer) metadata(text string) *jsondoc.Value {
	parsed, _ := jsondoc.Parse(text) // It is an object, or empty.
	if parsed == nil {
		return nil
	}

	// A served team lists the teams that a message has passed through, by ids that last as long as their processes.
	normalized := n.value(parsed.With(teamagent.ExtensionURI, nil), true)
	if normalized.Len() == 0 {
		return nil
	}

	return normalized
}

func (n normalizer) value(value *jsondoc.Value, isMetadata bool) *jsondoc.Value {
	switch value.Kind() {
	case jsondoc.String:
		return jsondoc.NewString(n.withoutOwnIDs(value.Str()))

	case jsondoc.Object, jsondoc.Array:
		return value.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
			if isVolatile(key, isMetadata) {
				return nil
			}
			return n.value(child, isMetadata)
		})

	default:
		return value
	}
}

func isVolatile(key string, isMetadata bool) bool {
	name := strings.ToLower(separators.Replace(key))

	// Frameworks put their own names before such keys, as in adk_session_id.
	endsName := func(suffix string) bool { return strings.HasSuffix(name, suffix) }

	return slices.Contains(volatileInData, name) || (isMetadata && slices.ContainsFunc(volatileInMetadata, endsName))
}

// withoutOwnIDs replaces the ids that the message itself carries.
func (n normalizer) withoutOwnIDs(text string) string {
	for _, id := range []string{n.request.ID, n.request.ContextID, n.request.TaskID} {
		if len(id) >= minOwnIDLength {
			text = strings.ReplaceAll(text, id, "<id>")
		}
	}

	return text
}
