package live

import (
	"cmp"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// answer is all that came of a question. It does not change once it is returned.
type answer struct {
	question
	session  *session
	topic    string
	request  client.Request
	exchange traffic.Exchange
	frames   []frame
	// err is nil if the agent ended it in good order.
	err error
	// obstacle says why it tells nothing of the agent, if it does not. signIn is one such reason.
	obstacle string
	signIn   bool
}

// frame is one reply or event, masked. Its doc is nil if it is not JSON.
type frame struct {
	text  string
	doc   *jsondoc.Value
	event protocol.Event
}

// place is a value in a frame, with all that a finding there needs.
type place struct {
	*jsondoc.Value
	pointer, evidence, topic string
}

func (p place) child(key string) place {
	p.Value, p.pointer = p.Get(key), jsondoc.Child(p.pointer, key)
	return p
}

func (p place) items() []place {
	items := make([]place, len(p.Items()))
	for i, item := range p.Items() {
		items[i] = place{item, jsondoc.Item(p.pointer, i), p.evidence, p.topic}
	}
	return items
}

// isSet treats null as protobuf's JSON mapping does.
func (p place) isSet() bool { return p.Kind() > jsondoc.Null }

func unasked(why string) *answer { return &answer{obstacle: why} }

func (a *answer) take(text string, decoder *protocol.Decoder) protocol.Event {
	doc, _ := jsondoc.Parse(text)
	a.frames = append(a.frames, frame{text, doc, decoder.Decode(a.Operation, text)})
	return a.frames[len(a.frames)-1].event
}

// isDown reports whether a gateway answered for an agent that it could not reach.
func (a *answer) isDown() bool {
	return a.exchange.Status >= http.StatusBadGateway && a.exchange.Status <= http.StatusGatewayTimeout && a.named() == ""
}

// isTurnedAway reports whether the request never got as far as the agent's handler.
func (a *answer) isTurnedAway() bool {
	return a.signIn || a.isDown() || a.exchange.Status == http.StatusTooManyRequests || a.exchange.Status == http.StatusRequestTimeout
}

func (a *answer) conclude(exchange traffic.Exchange, err error) {
	a.exchange = exchange
	a.err = err
	if exchange.Started.IsZero() {
		a.topic = "" // Nothing went out.
	}

	if status := grpcStatus(exchange); status != nil {
		a.take(status.String(), new(protocol.Decoder))
	} else if _, err := jsondoc.Parse(exchange.Page); err == nil { // The client keeps an error that it cannot name as a page.
		a.take(exchange.Page, a.session.target.Decoder())
	}

	switch why := fault.From(err); {
	case why == nil, errors.Is(err, traffic.ErrHungUp), errors.Is(err, errLingered):
	case why.NeedsSignIn():
		a.signIn = true
		a.obstacle = "It needs sign-in: " + sentence(why.Message)
	case exchange.Status == 0, a.isTurnedAway(), why.WireCode == 0 && !a.isRefusedWithoutCode(why):
		a.obstacle = sentence(why.Message)
	}
}

// isRefusedWithoutCode tells a refusal that has no number from a connection that broke.
func (a *answer) isRefusedWithoutCode(why *fault.Fault) bool {
	return why.Code == client.NotA2ASocket || grpcStatus(a.exchange) != nil && !why.Transient()
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

func (a *answer) root(f frame) place { return place{f.doc, "", f.text, a.topic} }

// last is the final frame or, if there is none, whatever else came.
func (a *answer) last() place {
	if len(a.frames) == 0 {
		return place{evidence: cmp.Or(a.exchange.Page, a.exchange.StatusLine()), topic: a.topic}
	}
	return a.root(a.frames[len(a.frames)-1])
}

// head is the place for a flaw in the status or the headers.
func (a *answer) head() place {
	return place{evidence: a.exchange.StatusLine() + "\n" + traffic.Lines(a.exchange.ReplyHeaders), topic: a.topic}
}

// payload takes the envelope off a frame.
func (a *answer) payload(root place) place {
	if a.session.isEnveloped() {
		return root.child("result")
	}
	return root
}

func (a *answer) result() place { return a.payload(a.last()) }

func (a *answer) header(name string) string { return traffic.Value(a.exchange.ReplyHeaders, name) }

func (a *answer) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(a.header("Content-Type"))
	return mediaType
}

// event is the first, which is the only one unless the answer is a stream.
func (a *answer) event() protocol.Event {
	if len(a.frames) == 0 {
		return protocol.Event{}
	}
	return a.frames[0].event
}

// state is the last that the answer tells of.
func (a *answer) state() protocol.State {
	for _, f := range slices.Backward(a.frames) {
		if f.event.Status.State != "" {
			return f.event.Status.State
		}
	}
	return ""
}

func (a *answer) succeeded() bool { return a.obstacle == "" && !a.refused() }

// lacksTask says why a send has left no task to try a rule on, if it has not.
func (a *answer) lacksTask() string {
	switch event := a.event(); {
	case a.obstacle != "":
		return a.obstacle
	case a.refused():
		return "The agent refused the message with " + a.outcome() + ". Give one that it accepts."
	case event.Kind == protocol.MessageEvent:
		return "The agent answered with a message, and made no task."
	case event.TaskID == "":
		return "The agent's answer names no task."
	}

	return ""
}

func isSettled(state protocol.State) bool { return state.Terminal() || state.Waiting() }
