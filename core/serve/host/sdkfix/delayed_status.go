package sdkfix

// The SDK opens a stream, with status 200, before it asks the interceptors whether the call is allowed.
//
// We hold the status back until the body begins, so that a refused call can still be answered with a 403.

import (
	"bufio"
	"cmp"
	"net"
	"net/http"
)

// ServeWithDelayedStatus runs handler, and calls refuse once, just before the response would begin. If refuse
// writes a response of its own and returns true, the handler's status and body are discarded.
func ServeWithDelayedStatus(
	handler http.Handler,
	w http.ResponseWriter,
	r *http.Request,
	refuse func(http.ResponseWriter) bool,
) {
	delayed := &delayedWriter{ResponseWriter: w, refuse: refuse}
	handler.ServeHTTP(delayed, r)
	delayed.start()
}

type delayedWriter struct {
	http.ResponseWriter
	refuse func(http.ResponseWriter) bool

	status  int
	started bool
	refused bool
}

// start begins the response, with either the refusal or the handler's status.
func (w *delayedWriter) start() {
	if w.started {
		return
	}

	w.started = true
	w.refused = w.refuse(w.ResponseWriter)
	if !w.refused {
		w.ResponseWriter.WriteHeader(cmp.Or(w.status, http.StatusOK))
	}
}

func (w *delayedWriter) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
	}
}

func (w *delayedWriter) Write(data []byte) (int, error) {
	w.start()
	if w.refused {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

func (w *delayedWriter) Flush() {
	if w.started {
		_ = http.NewResponseController(w.ResponseWriter).Flush() // If this fails, so does the next write.
	}
}

// Hijack hands the connection to a WebSocket.
func (w *delayedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.started = true
	return http.NewResponseController(w.ResponseWriter).Hijack()
}
