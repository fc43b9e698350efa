package client

import (
	"bufio"
	"io"
	"mime"
	"net/http"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/transport"
)

var ruleJSONLines = finding.Rule{
	ID:       "stream-not-sse",
	Severity: finding.Error,
	Fix:      `Send text/event-stream, with "data: " before each event and a blank line after it.`,
}

// lineTypes are the media types of JSON lines.
var lineTypes = []string{"application/x-ndjson", "application/jsonl", "application/json-seq"}

// isStream reports whether a response may have more than one frame. If a stream was asked for, JSON may be the
// first of many lines, whatever it is labelled.
func (r Request) isStream(response *http.Response, body *bufio.Reader) bool {
	mediaType := mediaTypeOf(response)
	if mediaType == eventStreamType || (slices.Contains(lineTypes, mediaType) && !r.isSite) {
		return true
	}
	if !r.Operation.IsStreaming() {
		return false
	}

	start, _ := body.Peek(1) // The next read reports an error again.
	return len(start) > 0 && (start[0] == '{' || start[0] == transport.RecordSeparator)
}

const eventStreamType = "text/event-stream"

func isEventStream(response *http.Response) bool { return mediaTypeOf(response) == eventStreamType }

func mediaTypeOf(response *http.Response) string {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // A flawed parameter leaves the type.
	return mediaType
}

func (r Request) readStream(response *http.Response, body io.Reader, deliver deliverFunc) error {
	noteLines := func() {
		if r.OnFinding != nil {
			r.OnFinding(ruleJSONLines.At("", "The stream is JSON lines, not server-sent events"))
		}
	}

	if err := transport.ReadEvents(body, deliver, noteLines); err != nil {
		return unreadBody(response, err)
	}
	return nil
}
