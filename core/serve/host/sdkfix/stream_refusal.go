package sdkfix

// The SDK opens a REST stream, with status 200, before it makes the call. A refusal is then the stream's only event,
// which other SDKs' clients cannot read.
//
// We hold the response back until its first event. If that is an error, it becomes the response, with its own status.

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// RefuseStreamsWithStatus wraps one of the SDK's REST handlers.
func RefuseStreamsWithStatus(sdk http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writer := &firstEventWriter{flusher: flusher{w}}
		sdk.ServeHTTP(writer, r)

		if writer.isHolding {
			writer.openStream() // The stream had no events.
		}
	})
}

// firstEventWriter relies on the SDK writing each line of an event in one call.
type firstEventWriter struct {
	flusher
	isHolding bool
	// held has the lines that came before the first event's data.
	held []byte
}

func (w *firstEventWriter) WriteHeader(status int) {
	w.isHolding = strings.HasPrefix(w.Header().Get("Content-Type"), "text/event-stream")
	if !w.isHolding {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *firstEventWriter) Flush() {
	if !w.isHolding {
		w.flusher.Flush()
	}
}

func (w *firstEventWriter) Write(line []byte) (int, error) {
	if !w.isHolding {
		return w.ResponseWriter.Write(line)
	}

	event, isData := bytes.CutPrefix(line, []byte("data: "))
	if !isData {
		w.held = append(w.held, line...)
		return len(line), nil
	}

	if !bytes.HasPrefix(event, []byte(`{"error":`)) {
		w.openStream()
		return w.ResponseWriter.Write(line)
	}

	w.isHolding = false
	w.Header().Set("Content-Type", "application/json")
	w.ResponseWriter.WriteHeader(int(gjson.GetBytes(event, "error.code").Int()))

	_, err := w.ResponseWriter.Write(event)
	return len(line), err
}

func (w *firstEventWriter) openStream() {
	w.isHolding = false
	w.ResponseWriter.WriteHeader(http.StatusOK)
	_, _ = w.ResponseWriter.Write(w.held) // If this fails, so does the next write.
}
