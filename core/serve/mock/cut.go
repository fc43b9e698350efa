package mock

import (
	"bytes"
	"net/http"
	"strings"
	"time"
)

// cutting drops the connection of a stream whose task is to be cut. The task itself goes on.
func (m *Mock) cutting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(&cutter{w, m}, r) })
}

type cutter struct {
	http.ResponseWriter
	mock *Mock
}

func (c *cutter) Unwrap() http.ResponseWriter { return c.ResponseWriter }

// Flush is where a dropped connection shows, and the SDK does not ask.
func (c *cutter) Flush() { _ = http.NewResponseController(c.ResponseWriter).Flush() }

func (c *cutter) Write(data []byte) (int, error) {
	cut := false
	for id := range c.mock.cuts.Range {
		if strings.HasPrefix(c.Header().Get("Content-Type"), "text/event-stream") && bytes.Contains(data, []byte(id.(string))) {
			_, cut = c.mock.cuts.LoadAndDelete(id)
			break
		}
	}

	if cut {
		_ = http.NewResponseController(c.ResponseWriter).SetWriteDeadline(time.Unix(0, 0)) // Nothing more gets out, not even the stream's end.
		return 0, http.ErrAbortHandler
	}

	return c.ResponseWriter.Write(data)
}
