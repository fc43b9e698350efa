package traffic

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

const (
	// maxRecordingBytes is how much of one exchange's frames is kept in memory.
	maxRecordingBytes = maxLogBytes / 2
	// maxErrorBodyBytes is how much is kept of a body that is not frames.
	maxErrorBodyBytes = 1 << 20
	// frameOverhead is the memory that a frame takes besides its text.
	frameOverhead = 64
)

// ErrNoLongerNeeded ends an exchange that the client no longer needs. It is not recorded as a fault.
var ErrNoLongerNeeded = errors.New("the agent is done")

// Recording is an exchange in progress. It masks everything before it keeps it.
type Recording struct {
	log     *Log
	capture Capture
	// secretHeaders names the headers that are masked even if their names do not suggest a credential.
	secretHeaders []string

	// streamMu guards stream and heldSince. The stream is nil if the frames are neither kept nor printed.
	streamMu sync.Mutex
	stream   *secret.Stream
	// heldSince has the time of each frame that the stream holds.
	heldSince []time.Duration

	// The log's lock guards these.
	record  Record
	request string
	frames  []Frame
	// lastFrame is not masked. It is kept only until the exchange ends.
	lastFrame string
	bytes     int
	listed    bool
}

// Begin starts to record an exchange, whose title, kind, method and URL the caller has set.
func (l *Log) Begin(ctx context.Context, exchange Exchange, header http.Header, body string) *Recording {
	capture := captureOf(ctx)
	r := &Recording{log: l, capture: capture}

	// A run masks and stores its own copy of the bodies.
	if capture.Bodies == nil || l.Print != nil {
		r.stream = l.Secrets.NewStream(capture.Agent)
		body = r.maskRequest(exchange.Kind, body)
	}

	exchange.Started = time.Now()
	exchange.URL = r.mask().URL(exchange.URL)
	exchange.Headers = maskedHeaders(header, r.mask())
	r.record.Exchange = exchange

	if capture.Bodies == nil {
		r.record.Bodies = memoryBodies{r}
		r.request = body
	} else {
		r.record.Bodies = capture.Bodies()
	}

	list := func(*Exchange) {
		if !capture.Routine {
			l.add(r)
		}
	}
	format := func(e *Exchange) string {
		return requestText(e, body)
	}
	r.advance(list, format)

	return r
}

func (r *Recording) maskRequest(kind Kind, body string) string {
	secrets := &r.log.Secrets
	if kind == Webhook { // This request is the agent's.
		return secrets.MaskReceived(r.capture.Agent, secrets.Continue(r.capture.Agent, body))
	}

	return secrets.MaskSent(r.capture.Agent, body)
}

// mask is looked up each time, since a secret may become known in mid-stream.
func (r *Recording) mask() secret.Mask {
	return r.log.Secrets.MaskFor(r.capture.Agent)
}

// MaskHeaders names more request headers that hold credentials. It must be called before Trace.
func (r *Recording) MaskHeaders(names []string) {
	r.secretHeaders = names
}

// advance takes the exchange to its next stage, and notifies the capture, the event bus and the printer.
func (r *Recording) advance(change func(*Exchange), format func(*Exchange) string) {
	var snapshot Exchange
	r.log.update(func() {
		change(&r.record.Exchange)
		snapshot = r.record.Exchange
	})

	if r.capture.OnUpdate != nil {
		r.capture.OnUpdate(snapshot)
	}
	if snapshot.Over {
		r.log.Events.Publish(ExchangeEnded{Agent: r.capture.Agent, Exchange: snapshot})
	}
	if r.log.Print != nil {
		r.log.Print(format(&snapshot))
	}
}

// SetResponse records the status, headers and redirects of the response, which may be nil.
func (r *Recording) SetResponse(response *http.Response) {
	if response == nil {
		return
	}

	change := func(e *Exchange) {
		e.Protocol = response.Proto
		e.Status = response.StatusCode
		e.ReplyHeaders = maskedHeaders(response.Header, r.mask())

		for hop := response.Request; hop != nil && hop.Response != nil; hop = hop.Response.Request {
			redirect := hop.Response.Status + " to " + r.mask().URL(hop.URL.String())
			e.Redirects = slices.Insert(e.Redirects, 0, redirect)
		}
	}
	r.advance(change, responseText)
}

// HasFrames reports whether any frame has been sent or received.
func (r *Recording) HasFrames() bool {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()

	return r.record.Frames > 0
}

// SetErrorBody records a body that is not frames, such as a gateway's error.
func (r *Recording) SetErrorBody(body []byte) {
	masked := r.log.Secrets.MaskReceived(r.capture.Agent, string(body))
	start := masked[:min(len(masked), maxErrorBodyBytes)]

	r.log.update(func() {
		r.record.Page = strings.Clone(start)
		r.record.Bytes = int64(len(body))
		r.log.addBytes(r, len(start))
	})
}

// ErrorResponse returns the response's headers and any body that is not frames, both masked.
func (r *Recording) ErrorResponse() (http.Header, string) {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()

	header := http.Header{}
	for _, line := range r.record.ReplyHeaders {
		header.Add(line.Name, line.Value)
	}

	return header, r.record.Page
}

// SetTrailers records the headers that came after the body.
func (r *Recording) SetTrailers(trailer http.Header) {
	r.log.update(func() {
		r.record.Trailers = maskedHeaders(trailer, r.mask())
	})
}

// SetNote records how the exchange was handled.
func (r *Recording) SetNote(note string) {
	r.log.update(func() { r.record.Note = note })
}

// End records that the exchange is over, with the error that ended it, if any.
func (r *Recording) End(err error) {
	r.keepReceived(func() []string { return r.stream.Flush() })
	replyError := r.takeError()

	change := func(e *Exchange) {
		e.Over = true
		e.Error = replyError
		e.Timing.Total = time.Since(e.Started)

		if err != nil && !errors.Is(err, ErrNoLongerNeeded) {
			failure := fault.From(err)
			e.Fault = &fault.Fault{Code: failure.Code, Message: r.mask().URL(failure.Message), Hint: failure.Hint}
		}

		if r.capture.Routine && !r.log.isRepeat(r) {
			r.log.add(r)
		}
	}
	r.advance(change, endText)
}

// takeError returns the masked error that the last frame is, or nil, and forgets that frame.
func (r *Recording) takeError() *ReplyError {
	r.log.mu.Lock()
	frame := r.lastFrame
	r.lastFrame = ""
	r.log.mu.Unlock()

	if ErrorIn(frame) == nil {
		return nil
	}

	return ErrorIn(r.log.Secrets.MaskReceived(r.capture.Agent, frame))
}

// memoryBodies gives the bodies that a recording keeps in memory.
type memoryBodies struct{ *Recording }

func (b memoryBodies) Request() (string, error) { return b.request, nil }

func (b memoryBodies) Frames(from, count int) ([]Frame, error) {
	b.log.mu.Lock()
	defer b.log.mu.Unlock()

	kept := len(b.frames)
	if from >= kept && from < b.record.Frames && b.bytes >= maxRecordingBytes {
		const format = "Only the first %d MiB of an exchange that is not a run's are kept"
		return nil, fault.New(fault.Usage, format, maxRecordingBytes>>20)
	}

	return b.frames[min(from, kept):min(from+count, kept)], nil
}
