package traffic

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

// Recording is an exchange in the making. All that it is told is masked before it is kept.
type Recording struct {
	log *Log
	tap Tap
	// concealed names the headers that are masked whatever they are called.
	concealed []string

	// The log's lock guards these.
	record  Record
	request string
	frames  []Frame
	bytes   int
	listed  bool
}

// Begin starts to record an exchange, of which the title, kind, method and URL are known.
func (l *Log) Begin(ctx context.Context, e Exchange, header http.Header, body string) *Recording {
	tap := tapOf(ctx)
	r := &Recording{log: l, tap: tap}
	if e.Kind == Webhook {
		body = l.Secrets.Continue(tap.Agent, body)
	}

	e.Started, e.URL, e.Headers = time.Now(), r.hide().URL(e.URL), headersOf(header, r.hide())
	r.record.Exchange = e
	if tap.Bodies == nil {
		r.record.Bodies, r.request = held{r}, r.hide().Apply(body)
	} else {
		r.record.Bodies = tap.Bodies()
	}

	r.step(func(*Exchange) {
		if !tap.Routine {
			l.add(r)
		}
	}, func(e *Exchange) string { return requestText(e, r.hide().Apply(body)) })

	return r
}

// hide is asked for each time, since a secret may become known in mid-stream.
func (r *Recording) hide() secret.Mask { return r.log.Secrets.Of(r.tap.Agent) }

// Conceal names more of the request's headers that hold credentials. It comes before Trace.
func (r *Recording) Conceal(headers []string) { r.concealed = headers }

// step changes the exchange, and tells those who follow it.
func (r *Recording) step(change func(*Exchange), text func(*Exchange) string) {
	var now Exchange
	r.log.change(func() {
		change(&r.record.Exchange)
		now = r.record.Exchange
	})

	if r.tap.Keep != nil {
		r.tap.Keep(now)
	}
	if now.Over {
		r.log.Events.Publish(ExchangeEnded{Agent: r.tap.Agent, Exchange: now})
	}
	if r.log.Print != nil {
		r.log.Print(text(&now))
	}
}

// Answered records the head of the answer, if there is one.
func (r *Recording) Answered(response *http.Response) {
	if response == nil {
		return
	}

	r.step(func(e *Exchange) {
		e.Protocol = response.Proto
		e.Status = response.StatusCode
		e.ReplyHeaders = headersOf(response.Header, r.hide())
		for hop := response.Request; hop != nil && hop.Response != nil; hop = hop.Response.Request {
			e.Redirects = slices.Insert(e.Redirects, 0, hop.Response.Status+" to "+r.hide().URL(hop.URL.String()))
		}
	}, replyText)
}

// Received records frames that came together.
func (r *Recording) Received(frames ...string) { r.carried(false, frames) }

// Heard reports whether any frame has been carried.
func (r *Recording) Heard() bool {
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	return r.record.Frames > 0
}

// Sent records a frame that we sent on an open socket.
func (r *Recording) Sent(frame string) { r.carried(true, []string{frame}) }

func (r *Recording) carried(sent bool, frames []string) {
	hide := r.hide()
	r.log.change(func() {
		e := &r.record.Exchange
		at := time.Since(e.Started)
		if e.Frames == 0 && e.Timing.FirstByte == 0 {
			e.Timing.FirstByte = at
		}

		for _, frame := range frames {
			e.Frames = e.Frames + 1
			e.Bytes = e.Bytes + int64(len(frame))
			if r.tap.Bodies == nil && r.bytes < keptBytes/2 {
				r.frames = append(r.frames, Frame{at, sent, hide.Apply(frame)})
				r.log.charge(r, len(frame)+64)
			}
		}
	})

	for i := 0; r.log.Print != nil && i < len(frames); i++ {
		r.log.Print(frameText(Frame{Sent: sent, Data: r.hide().Apply(frames[i])}))
	}
}

// Page records a body that is not frames.
func (r *Recording) Page(body []byte) {
	page := r.hide().Apply(string(body))
	r.log.change(func() {
		r.record.Page = strings.Clone(page[:min(len(page), keptPage)])
		r.record.Bytes = int64(len(body))
		r.log.charge(r, len(r.record.Page))
	})
}

// Trailed records the headers that came after the body.
func (r *Recording) Trailed(trailer http.Header) {
	r.log.change(func() { r.record.Trailers = headersOf(trailer, r.hide()) })
}

// Note says what was made of the exchange.
func (r *Recording) Note(note string) { r.log.change(func() { r.record.Note = note }) }

// ErrHungUp ends an exchange that we had no more need of, which is no fault.
var ErrHungUp = errors.New("the agent is done")

// End records that the exchange is over, with the error that ended it, if any.
func (r *Recording) End(err error) {
	r.step(func(e *Exchange) {
		e.Over, e.Timing.Total = true, time.Since(e.Started)
		if err != nil && !errors.Is(err, ErrHungUp) {
			why := fault.From(err)
			e.Fault = &fault.Fault{Code: why.Code, Message: r.hide().URL(why.Message), Hint: why.Hint}
		}

		if r.tap.Routine && !r.log.repeats(r) {
			r.log.add(r)
		}
	}, endText)
}

// held gives the bodies that a recording keeps in memory.
type held struct{ *Recording }

func (h held) Request() (string, error) { return h.request, nil }

func (h held) Frames(from, count int) ([]Frame, error) {
	h.log.mu.Lock()
	defer h.log.mu.Unlock()

	if from >= len(h.frames) && from < h.record.Frames {
		return nil, fault.New(fault.Usage, "Only the first %d MiB of an exchange that is not a run's are kept", keptBytes>>21)
	}
	return h.frames[min(from, len(h.frames)):min(from+count, len(h.frames))], nil
}
