package relay

import (
	"errors"
	"io"
	"net"
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap/relay/http1"
)

// passAnswer passes on the answer to an exchange, or the error that came instead. It reports whether the link can
// carry another.
func (l *link) passAnswer(x *http1Exchange, err error) bool {
	var head *http1.Head
	if err == nil {
		head, err = l.readFinalHead(x)
	}
	if err != nil || head.Status != http.StatusSwitchingProtocols {
		x.observeFailedHandshake()
	}
	if errors.Is(err, http1.ErrMalformed) {
		err = fault.New(fault.BadReply, "%s sent %v", l.upstream.url.Host, err)
	}
	if err != nil {
		x.keepsOpen = false
		x.answerFailure(err)
		return false
	}

	x.isAnswering.Store(true)
	body := http1.ResponseBody(head, x.method, l.in)
	response := &http.Response{
		Proto:         head.Protocol,
		Status:        statusText(head.Status),
		StatusCode:    head.Status,
		Header:        head.Header(),
		ContentLength: -1,
	}
	response.Body = &agentBody{Body: body, response: response}

	if head.Status == http.StatusSwitchingProtocols {
		x.keepsOpen = false
		l.passUpgrade(x, head, response)
		return false
	}

	var isWhole bool
	if x.carriesCard() || x.plan.Cuts {
		isWhole = x.answer(response) && x.keepsOpen
	} else {
		isWhole = l.passVerbatim(x, head, response, body) && !head.Closes() && !body.LastsUntilClose()
	}

	x.keepsOpen = isWhole && !x.head.Closes()
	return x.keepsOpen && body.HasEnded() && !head.Closes()
}

// readFinalHead passes on any interim responses, and returns the head that follows them.
func (l *link) readFinalHead(x *http1Exchange) (*http1.Head, error) {
	for {
		head, err := http1.ReadResponse(l.in)
		if err != nil || head.Status >= http.StatusOK || head.Status == http.StatusSwitchingProtocols {
			return head, err
		}

		if head.Status != http.StatusContinue || !x.hasContinued {
			if _, err := l.toCaller.Write(head.AppendTo(nil)); err != nil {
				return nil, err
			}
		}
	}
}

func (l *link) passUpgrade(x *http1Exchange, head *http1.Head, response *http.Response) {
	if !x.isUpgrade || x.observation != nil {
		x.answerFailure(fault.New(fault.BadReply, "%s switched protocols unasked", l.upstream.url.Host))
		return
	}

	if _, err := l.toCaller.Write(head.AppendTo(nil)); err == nil {
		x.handshake = response
	}
}

// passVerbatim passes a response on as it came, and reports whether it was whole.
func (l *link) passVerbatim(x *http1Exchange, head *http1.Head, response *http.Response, body *http1.Body) bool {
	x.rewriteLocations(response.Header, head.Set)
	l.toCaller.head = head.AppendTo(l.toCaller.head)
	body.Copy = verbatimWriter{link: l, exchange: x}

	// The head goes with the start of the body, if that is here.
	var err error
	if l.in.Buffered() == 0 || body.HasEnded() {
		_, err = l.toCaller.Write(nil)
	} else {
		body.Prefetch()
	}
	if err == nil {
		err = x.follow(response, response.Body)
	}

	switch {
	case errors.Is(err, http1.ErrMalformed): // The caller may make more of it, and must see it either way.
		_, _ = l.toCaller.Write(nil)
		_, _ = io.Copy(&l.toCaller, l.in)
		err = fault.New(fault.BadReply, "%s sent %v", l.upstream.url.Host, err)
	case err != nil && body.LastsUntilClose():
		reset(x.conn.Conn) // Closing it would look like the end of the body.
	case err == nil && x.wroteAfterHangUp: // An agent may end its stream cleanly because the caller has gone.
		err = errHungUp
	}

	x.end(err)
	return err == nil
}

// verbatimWriter writes an answer's bytes to the caller.
type verbatimWriter struct {
	link     *link
	exchange *http1Exchange
}

func (w verbatimWriter) Write(p []byte) (int, error) {
	w.exchange.wroteAfterHangUp = w.exchange.hasHungUp.Load()
	return w.link.toCaller.Write(p)
}

func reset(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Failing that, it is closed in the usual way.
	}
	drop(conn)
}

// agentBody gives its response the trailers when it ends, as the body of net/http does.
type agentBody struct {
	*http1.Body
	response *http.Response
}

func (b *agentBody) Read(p []byte) (int, error) {
	n, err := b.Body.Read(p)
	if err != nil {
		b.response.Trailer = b.Trailer()
	}
	return n, err
}

func (b *agentBody) Close() error { return nil }
