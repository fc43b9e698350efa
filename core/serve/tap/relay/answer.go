package relay

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"

	"a2adesk/core/connect/transport"
)

// connectionHeaders are about one connection, and so are left out of a message that is framed anew.
var connectionHeaders = []string{"Connection", "Keep-Alive", "Transfer-Encoding", "Upgrade"}

// answer passes on a response whose body is framed anew, and ends the exchange. It reports whether the caller got
// it whole; if not, the caller's stream must be broken.
func (x *exchange) answer(response *http.Response) bool {
	if x.isCardFetch && x.relay.servesStoredCard(response.StatusCode) {
		return x.send(x.storedCardResponse())
	}

	// The observer is given the response as it came.
	passed := &http.Response{Header: maps.Clone(response.Header), Body: response.Body}
	x.rewriteLocations(response.Header, passed.Header.Set)
	for _, name := range connectionHeaders {
		delete(passed.Header, name)
	}

	var rewrittenCard []byte
	if x.carriesCard() && response.StatusCode == http.StatusOK && !x.isCutDue() {
		rewrittenCard = x.rewriteCard(passed)
	}

	body := io.Reader(passed.Body)
	if x.plan.Cuts {
		body = &cutReader{exchange: x, in: bufio.NewReader(body), header: response.Header}
		delete(passed.Header, "Content-Length") // The caller must not take what it gets for the whole.
	}

	x.caller.start(response.StatusCode, passed.Header, response.ContentLength == 0 && !x.isCutDue())
	if rewrittenCard == nil {
		body = io.TeeReader(body, callerWriter{x})
	} else if _, err := (callerWriter{x}).Write(rewrittenCard); err != nil {
		body = &wireReader{err: err}
	}

	err := x.follow(response, body)
	if err == nil && x.isCutDue() {
		err = errCut
	}
	if err == nil {
		x.caller.finish(response.Trailer)
	}

	x.end(err)
	return err == nil
}

// send writes a response of the relay's own, which is not observed. It reports whether the caller got it whole.
func (x *exchange) send(response *http.Response) bool {
	x.caller.start(response.StatusCode, response.Header, response.ContentLength == 0)
	if _, err := io.Copy(x.caller, response.Body); err != nil {
		return false
	}

	x.caller.finish(nil)
	return true
}

// callerWriter tells a failure to write to the caller from a failure to read from the agent.
type callerWriter struct{ *exchange }

func (w callerWriter) Write(p []byte) (int, error) {
	n, err := w.caller.Write(p)
	if err != nil {
		return n, errHungUp
	}
	return n, nil
}

func (x *exchange) isCutDue() bool { return x.plan.Cuts && x.frames >= x.plan.CutAfter }

// cutReader fails once enough frames have been read. No read goes past the end of a frame, so that the frame is
// counted before any of the next is passed on.
type cutReader struct {
	exchange *exchange
	in       *bufio.Reader
	header   http.Header
	// messageLeft is how much remains of a gRPC message.
	messageLeft int
}

func (r *cutReader) Read(p []byte) (int, error) {
	if r.exchange.isCutDue() {
		return 0, errCut
	}
	if _, err := r.in.Peek(1); err != nil {
		return 0, err
	}

	n, err := r.in.Read(p[:min(len(p), r.nextPieceSize())])
	r.messageLeft -= n

	return n, err
}

func (r *cutReader) nextPieceSize() int {
	switch {
	case r.header.Get("Content-Encoding") != "": // There is no telling where a frame ends.
		return 1
	case !transport.IsGRPC(r.header):
		arrived, _ := r.in.Peek(r.in.Buffered())
		return lineLength(arrived)
	case r.messageLeft <= 0:
		prefix, _ := r.in.Peek(transport.GRPCPrefixSize) // The read reports an error again.
		size, _ := transport.GRPCSize(prefix)
		r.messageLeft = transport.GRPCPrefixSize + size
	}

	return r.messageLeft
}

// lineLength returns the length of the first line with its end, which may be CR, LF or both.
func lineLength(text []byte) int {
	end := bytes.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return len(text)
	case bytes.HasPrefix(text[end:], []byte("\r\n")):
		return end + 2
	default:
		return end + 1
	}
}

// wireReader keeps the error that ended a body, which whatever decodes the body would hide among its own.
type wireReader struct {
	body io.Reader
	err  error
}

func (r *wireReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.body.Read(p)
	}
	return n, r.err
}

// failure returns the error that broke the body off, or nil.
func (r *wireReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// drain passes on what is left of the body.
func (r *wireReader) drain() error {
	if r.err == nil {
		_, _ = io.Copy(io.Discard, r) // The reader keeps the error.
	}
	return r.failure()
}
