package sdkfix

// This file holds the part of large_data.go's workaround that wraps the SDK's transports.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/stash"
)

const restoreBufferSize = 64 << 10

func withStash(r *http.Request) (*http.Request, *stash.Stash) {
	stashed := new(stash.Stash)
	return r.WithContext(context.WithValue(r.Context(), stashKey{}, stashed)), stashed
}

// StashJSON keeps large data away from one of the SDK's JSON-RPC or REST handlers.
func StashJSON(sdk http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r, stashed := withStash(r)

		if body := wire.PeekBody(r); len(body) >= jsondoc.LargeBytes {
			extracted, err := stashed.Extract(body)
			if err != nil && json.Valid(frozen.Bytes(body)) { // It is too deep. The SDK reports any other flaw.
				http.Error(w, "The request cannot be read: "+err.Error()+".", http.StatusBadRequest)
				return
			}
			if !stashed.IsEmpty() {
				r.Body = io.NopCloser(bytes.NewBufferString(extracted))
			}
		}

		sdk.ServeHTTP(&jsonRestorer{flusher: flusher{w}, stashed: stashed}, r)
	})
}

// flusher passes on the Flush that the SDK's streams need.
type flusher struct {
	http.ResponseWriter
}

func (f flusher) Unwrap() http.ResponseWriter { return f.ResponseWriter }

func (f flusher) Flush() {
	_ = http.NewResponseController(f.ResponseWriter).Flush() // The next write fails too.
}

// jsonRestorer relies on the SDK writing each JSON text in one call.
type jsonRestorer struct {
	flusher
	stashed *stash.Stash
}

func (w *jsonRestorer) Write(data []byte) (int, error) {
	if !bytes.Contains(data, []byte(stash.Marker)) {
		return w.ResponseWriter.Write(data)
	}

	out := bufio.NewWriterSize(w.ResponseWriter, restoreBufferSize)
	for piece := range w.stashed.Pieces(string(data)) {
		_, _ = out.WriteString(piece) // The writer keeps its first error for Flush.
	}
	return len(data), out.Flush()
}

// StashGRPC keeps large data away from the SDK's gRPC server.
func StashGRPC(sdk http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r, stashed := withStash(r)

		// Only the first message is read, because no method of A2A takes more.
		prefix := readUpTo(r.Body, transport.GRPCPrefixSize)
		var message []byte
		size, isPlain := transport.GRPCSize(prefix)
		if isPlain && size >= jsondoc.LargeBytes && size <= limit.Frame.Bytes {
			message = readUpTo(r.Body, size)
		}

		if len(message) > 0 && len(message) == size {
			if extracted := grpcjson.ExtractFromRequest(r.URL.Path, message, stashed); extracted != nil {
				message = extracted
				prefix = transport.GRPCPrefix(len(message))
			}
		}

		r.Body = replacedBody{
			Reader: io.MultiReader(bytes.NewReader(prefix), bytes.NewReader(message), r.Body),
			Closer: r.Body,
		}
		sdk.ServeHTTP(&grpcRestorer{flusher: flusher{w}, stashed: stashed, path: r.URL.Path}, r)
	})
}

// readUpTo leaves any error for the next reader of the body.
func readUpTo(body io.Reader, size int) []byte {
	data := make([]byte, size)
	n, _ := io.ReadFull(body, data)
	return data[:n]
}

type replacedBody struct {
	io.Reader
	io.Closer
}

// grpcRestorer gathers each message of a response, which gRPC writes in several calls.
type grpcRestorer struct {
	flusher
	stashed *stash.Stash
	path    string
	pending []byte
}

func (w *grpcRestorer) Write(data []byte) (int, error) {
	isGRPC := transport.IsGRPC(w.Header())
	if !isGRPC { // It is the text of an HTTP error.
		return w.ResponseWriter.Write(data)
	}

	w.pending = append(w.pending, data...)
	for len(w.pending) >= transport.GRPCPrefixSize {
		size, isPlain := transport.GRPCSize(w.pending)
		end := transport.GRPCPrefixSize + size
		if len(w.pending) < end {
			break
		}

		if err := w.writeFrame(w.pending[:end], isPlain); err != nil {
			return 0, err
		}
		w.pending = w.pending[end:]
	}

	return len(data), nil
}

func (w *grpcRestorer) writeFrame(frame []byte, isPlain bool) error {
	if !isPlain || !bytes.Contains(frame, []byte(stash.Marker)) {
		_, err := w.ResponseWriter.Write(frame)
		return err
	}

	message, err := grpcjson.RestoreInReply(w.path, frame[transport.GRPCPrefixSize:], w.stashed)
	if err != nil {
		// gRPC ignores a writer's errors, and would report success. A deadline in the past resets the stream.
		return errors.Join(err, http.NewResponseController(w).SetWriteDeadline(time.Unix(0, 0)))
	}

	out := bufio.NewWriterSize(w.ResponseWriter, restoreBufferSize)
	_, _ = out.Write(transport.GRPCPrefix(message.Len())) // The writer keeps its first error for Flush.
	message.Write(out)
	return out.Flush()
}
