package host

import (
	"cmp"
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/host/wire"
)

// recordTraffic logs each incoming request with its response. WebSocket and gRPC calls are not logged.
func recordTraffic(log *traffic.Log, topic string, next http.Handler) http.Handler {
	if log == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isUpgrade := r.Header.Get("Upgrade") != ""
		isGRPC := strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc")
		if isUpgrade || isGRPC {
			next.ServeHTTP(w, r)
			return
		}

		recording := beginRecording(log, topic, r, wire.PeekBody(r))
		recorder := &responseRecorder{ResponseWriter: w, recording: recording, proto: r.Proto}
		defer recorder.finish()

		next.ServeHTTP(recorder, r)
	})
}

func beginRecording(log *traffic.Log, topic string, r *http.Request, body string) *traffic.Recording {
	isRoutine := r.Method == http.MethodGet && !strings.Contains(r.URL.Path, "/tasks")
	ctx := traffic.WithCapture(r.Context(), traffic.Capture{Agent: topic, Routine: isRoutine})

	rpcMethod := gjson.Get(body, "method").Str
	exchange := traffic.Exchange{
		Title:  cmp.Or(rpcMethod, path.Base(r.URL.Path)),
		Kind:   traffic.HTTP,
		Method: r.Method,
		URL:    "http://" + r.Host + r.RequestURI,
	}
	return log.Begin(ctx, exchange, r.Header, body)
}

// responseRecorder copies a response to its recording. A stream is copied one frame at a time.
type responseRecorder struct {
	http.ResponseWriter
	recording *traffic.Recording
	proto     string

	headerRecorded bool
	// pending is the part of the body that is not recorded yet. One buffer would be copied each time it grew.
	pending  []string
	flushErr error
}

func (r *responseRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *responseRecorder) Flush() {
	err := http.NewResponseController(r.ResponseWriter).Flush()
	if r.flushErr == nil {
		r.flushErr = err
	}
}

func (r *responseRecorder) WriteHeader(status int) {
	r.recordHeader(status)
	r.ResponseWriter.WriteHeader(status)
}

func (r *responseRecorder) Write(data []byte) (int, error) {
	r.recordHeader(http.StatusOK)

	if strings.HasPrefix(r.Header().Get("Content-Type"), "text/event-stream") {
		r.recordFrames(string(data))
	} else {
		r.pending = append(r.pending, string(data))
	}

	return r.ResponseWriter.Write(data)
}

func (r *responseRecorder) recordHeader(status int) {
	if r.headerRecorded {
		return
	}

	r.headerRecorded = true
	r.recording.SetResponse(&http.Response{Proto: r.proto, StatusCode: status, Header: r.Header()})
}

// recordFrames takes more of an event stream, and records each line of data that it completes.
func (r *responseRecorder) recordFrames(text string) {
	for line := range strings.Lines(text) {
		line, isComplete := strings.CutSuffix(line, "\n")
		r.pending = append(r.pending, line)
		if !isComplete {
			return
		}

		if frame, isData := strings.CutPrefix(strings.Join(r.pending, ""), "data: "); isData {
			r.recording.Received(frame)
		}
		r.pending = nil
	}
}

func (r *responseRecorder) finish() {
	r.recordHeader(http.StatusOK)
	if rest := strings.Join(r.pending, ""); rest != "" {
		r.recording.Received(rest)
	}
	r.recording.End(r.flushErr)
}
