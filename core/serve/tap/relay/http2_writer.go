package relay

import (
	"context"
	"maps"
	"net/http"
	"time"
)

// http2Writer writes an answer with none of the headers that the server would add.
type http2Writer struct {
	http.ResponseWriter
	ctx context.Context
}

func (w http2Writer) start(status int, header http.Header, isWhole bool) {
	maps.Copy(w.Header(), http.Header{"Date": nil, "Content-Type": nil, "Content-Length": nil})
	maps.Copy(w.Header(), header)
	w.WriteHeader(status)

	// Otherwise the head goes when the handler returns, and ends the stream, as gRPC wants of a lone status.
	if !isWhole {
		_ = http.NewResponseController(w.ResponseWriter).Flush() // The next write reports a failure.
	}
}

func (w http2Writer) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(w.ResponseWriter).Flush()
}

func (w http2Writer) finish(trailer http.Header) {
	for name, values := range trailer {
		w.Header()[http.TrailerPrefix+name] = values
	}
}

func (w http2Writer) wait(pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-w.ctx.Done():
		return false
	}
}
