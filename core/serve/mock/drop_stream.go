package mock

import (
	"bytes"
	"net/http"
	"strings"
	"time"
)

// dropStreams is middleware that drops the connection of a stream once its task is in streamsToDrop. The task
// itself keeps running.
func (m *Mock) dropStreams(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(&droppingWriter{ResponseWriter: w, mock: m}, r)
	})
}

type droppingWriter struct {
	http.ResponseWriter
	mock *Mock
}

func (w *droppingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// Flush implements http.Flusher. A dropped connection makes it fail, but the SDK has no way to see that error.
func (w *droppingWriter) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *droppingWriter) Write(data []byte) (int, error) {
	if !w.claimDrop(data) {
		return w.ResponseWriter.Write(data)
	}

	// With a deadline in the past nothing more is sent, not even the end of the stream.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Unix(0, 0))
	return 0, http.ErrAbortHandler
}

// claimDrop reports whether data is the update at dropStep of a task in streamsToDrop. It goes by the frame's content,
// because a stream may lag behind its task. It removes the task, so that only one stream is dropped.
func (w *droppingWriter) claimDrop(data []byte) bool {
	isStream := strings.HasPrefix(w.Header().Get("Content-Type"), "text/event-stream")
	if !isStream || !bytes.Contains(data, []byte(progressSteps[dropStep])) {
		return false
	}
	if bytes.Contains(data, []byte(`"history"`)) {
		return false // It is a whole task, whose messages may have the same words.
	}

	for taskID := range w.mock.streamsToDrop.Range {
		if bytes.Contains(data, []byte(taskID.(string))) {
			_, claimed := w.mock.streamsToDrop.LoadAndDelete(taskID)
			return claimed
		}
	}
	return false
}
