package host

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/connect/traffic"
)

// recording notes each request that comes, with its answer, in a log. A WebSocket and gRPC go unnoted.
func recording(log *traffic.Log, topic string, next http.Handler) http.Handler {
	if log == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" || strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
			next.ServeHTTP(w, r)
			return
		}

		body, err := io.ReadAll(r.Body)
		r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), failing{cmp.Or(err, io.EOF)}))
		title := cmp.Or(gjson.GetBytes(body, "method").Str, path.Base(r.URL.Path))
		ctx := traffic.With(r.Context(), traffic.Tap{Agent: topic, Routine: r.Method == http.MethodGet && !strings.Contains(r.URL.Path, "/tasks")})
		log.Learn(ctx, []string{string(body)})
		noted := log.Begin(ctx, traffic.Exchange{Title: title, Kind: traffic.HTTP, Method: r.Method, URL: "http://" + r.Host + r.RequestURI}, r.Header, string(body))
		answer := &tee{ResponseWriter: w, noted: noted, proto: r.Proto}
		defer answer.end()

		next.ServeHTTP(answer, r)
	})
}

// failing ends a body as the connection did.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// tee copies an answer to its record, an event at a time if it is a stream.
type tee struct {
	http.ResponseWriter
	noted    *traffic.Recording
	proto    string
	answered bool
	pending  []byte
	broken   error
}

func (t *tee) Unwrap() http.ResponseWriter { return t.ResponseWriter }

func (t *tee) Flush() {
	t.broken = cmp.Or(t.broken, http.NewResponseController(t.ResponseWriter).Flush())
}

func (t *tee) head(status int) {
	if !t.answered {
		t.answered = true
		t.noted.Answered(&http.Response{Proto: t.proto, StatusCode: status, Header: t.Header()})
	}
}

func (t *tee) WriteHeader(status int) {
	t.head(status)
	t.ResponseWriter.WriteHeader(status)
}

func (t *tee) Write(data []byte) (int, error) {
	t.head(http.StatusOK)
	t.pending = append(t.pending, data...)
	for strings.HasPrefix(t.Header().Get("Content-Type"), "text/event-stream") {
		line, rest, whole := bytes.Cut(t.pending, []byte("\n"))
		if !whole {
			break
		}
		if frame, isData := bytes.CutPrefix(line, []byte("data: ")); isData {
			t.noted.Received(string(frame))
		}

		t.pending = rest
	}

	return t.ResponseWriter.Write(data)
}

func (t *tee) end() {
	t.head(http.StatusOK)
	if len(t.pending) > 0 {
		t.noted.Received(string(t.pending))
	}
	t.noted.End(t.broken)
}
