package relay

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// maxPageBytes is how much is observed of a body that is not frames.
const maxPageBytes = 1 << 20

var ruleAroundTap = finding.Rule{
	ID:       "around-tap",
	Severity: finding.Info,
	Fix:      "Give addresses as paths, which a caller resolves against the address that it called.",
}

// follow reads a body to its end, and tells the observer what is in it. The body passes on each piece before it
// returns it. The error is the one that broke the body off.
func (x *exchange) follow(response *http.Response, body io.Reader) error {
	wire := &wireReader{body: body}
	if x.observation == nil {
		return wire.drain()
	}

	x.observation.Response(Response{
		At:       time.Now(),
		Held:     time.Duration(x.held.Load()),
		Protocol: response.Proto,
		Status:   response.StatusCode,
		Header:   response.Header,
	})

	response.Request = &http.Request{URL: x.to.address()}
	page, err := x.readFrames(response, wire)
	isUnread := errors.Is(err, client.ErrUnreadBody)
	if isUnread && wire.failure() == nil {
		x.observation.Hole(fault.From(err))
	}

	if broken := wire.drain(); broken != nil {
		return broken
	}
	if isUnread {
		err = statusFault(response)
	}

	x.ending = Ending{
		Trailer: response.Trailer,
		Page:    string(page[:min(len(page), maxPageBytes)]),
		Fault:   fault.From(err),
	}
	return nil
}

func (x *exchange) readFrames(response *http.Response, wire *wireReader) (page []byte, err error) {
	decoded, err := decodeContent(wire, response.Header)
	if err != nil {
		failure := fault.New(fault.BadReply, "The answer could not be recorded: %v", err)
		return nil, failure.WithCause(client.ErrUnreadBody)
	}
	defer decoded.Close()

	response.Body = decoded
	for {
		page, err = x.call.Target.ReadResponse(x.call.Operation, response, x.observeFrames, x.observation.Note)

		// A stream of events can be taken up again after one that is too large.
		isEvents := strings.HasPrefix(response.Header.Get("Content-Type"), eventStreamType)
		if !isEvents || !errors.Is(err, client.ErrUnreadBody) || wire.err != nil {
			return page, err
		}

		rest := bufio.NewReader(response.Body)
		if !skipEvent(rest) {
			return page, err
		}

		x.observation.Hole(fault.From(err))
		response.Body = io.NopCloser(rest)
	}
}

// skipEvent reads past the next blank line, and reports whether there was one.
func skipEvent(stream *bufio.Reader) bool {
	for isLineStart := false; ; {
		piece, err := stream.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return false
		}
		if isLineStart && (string(piece) == "\n" || string(piece) == "\r\n") {
			return true
		}

		isLineStart = err == nil
	}
}

func (x *exchange) observeFrames(frames []string) {
	x.frames += len(frames)
	x.observation.Frames(time.Now(), frames)

	// A body is never changed, so the most that can be done is to say so.
	if x.call.Target.Binding == card.Site && strings.Contains(frames[0], "//"+x.to.url.Host) {
		const message = "The reply has the agent's own address, and a call to that would not pass through the tap"
		x.observation.Note(ruleAroundTap.At("", message))
	}
}

// statusFault returns the fault of a response whose body could not be read, or nil if its status is a success.
func statusFault(response *http.Response) error {
	switch {
	case transport.IsGRPC(response.Header):
		return client.GRPCStatus(response)
	case response.StatusCode/100 == 2:
		return nil
	default:
		return transport.ExplainResponse(response, nil)
	}
}

// unobserved is the observation of a relay that has no observer.
type unobserved struct{}

func (unobserved) Response(Response)          {}
func (unobserved) Frames(time.Time, []string) {}
func (unobserved) Note(finding.Finding)       {}
func (unobserved) Hole(*fault.Fault)          {}
func (unobserved) End(Ending)                 {}
