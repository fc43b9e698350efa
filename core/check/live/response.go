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
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// response is a call and everything that came back. It does not change once it is returned.
type response struct {
	testCall
	session  *session
	topic    string
	request  client.Request
	exchange traffic.Exchange
	sent     moment
	frames   []frame
	// mask hides secrets in evidence that is taken from a frame's values.
	mask secret.Mask
	// err is nil if the agent ended the response cleanly.
	err error
	// skipReason is set if the response shows nothing about the agent, and says why.
	skipReason string
	// needsSignIn is one such reason.
	needsSignIn bool
	// broke is another: the connection failed, or what came over it was no response.
	broke bool
}

// frame is one reply or event, masked. Its doc is nil if it is not JSON.
type frame struct {
	text  string
	doc   *jsondoc.Value
	event protocol.Event
	seen  moment
}

// notSent stands for the response to a call that was not made.
func notSent(reason string) *response {
	return &response{skipReason: reason}
}

// addFrame decodes the true frame, and keeps its masked text as evidence.
func (r *response) addFrame(text string, mask secret.Mask, decoder *protocol.Decoder) protocol.Event {
	doc, _ := jsondoc.Parse(text)
	event := decoder.Decode(r.Operation, text)
	r.frames = append(r.frames, frame{text: mask.Apply(text), doc: doc, event: event, seen: r.session.now()})

	return event
}

// finish records how the exchange ended.
func (r *response) finish(exchange traffic.Exchange, err error) {
	r.exchange = exchange
	r.err = err
	if exchange.Started.IsZero() {
		r.topic = "" // Nothing was sent.
	}

	if status := grpcStatus(exchange); status != nil {
		r.addFrame(status.String(), nil, new(protocol.Decoder))
	} else if _, parseErr := jsondoc.Parse(exchange.Page); parseErr == nil {
		// The client records an error that it does not recognise as a page.
		r.addFrame(exchange.Page, nil, r.session.target.Decoder())
	}

	failure := fault.From(err)
	if failure == nil || errors.Is(err, traffic.ErrNoLongerNeeded) || errors.Is(err, errStreamLeftOpen) {
		return
	}

	if failure.NeedsSignIn() {
		r.needsSignIn = true
		r.skipReason = "It needs sign-in: " + asSentence(failure.Message)
		return
	}

	connectionBroke := failure.WireCode == 0 && !r.isRefusalWithoutCode(failure)
	if exchange.Status == 0 || r.missedHandler() || connectionBroke {
		r.skipReason = asSentence(failure.Message)

		isAgentsDoing := failure.Transient() || failure.Code == fault.BadReply
		r.broke = r.isGatewayError() || isAgentsDoing && !r.missedHandler()
	}
}

// isRefusalWithoutCode distinguishes a refusal that has no numeric code from a broken connection.
func (r *response) isRefusalWithoutCode(failure *fault.Fault) bool {
	if failure.Code == client.NotA2ASocket {
		return true
	}
	return grpcStatus(r.exchange) != nil && !failure.Transient()
}

// isGatewayError reports whether a gateway responded for an agent that it could not reach.
func (r *response) isGatewayError() bool {
	status := r.exchange.Status
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout && r.errorName() == ""
}

// wasDropped reports whether an open connection was closed before any of the response came.
func (r *response) wasDropped() bool {
	return r.broke && r.exchange.Status == 0 && fault.From(r.err).Code == fault.Interrupted
}

// missedHandler reports whether the request was stopped before it reached the agent's handler.
func (r *response) missedHandler() bool {
	return r.needsSignIn ||
		r.isGatewayError() ||
		r.exchange.Status == http.StatusTooManyRequests ||
		r.exchange.Status == http.StatusRequestTimeout
}

func (r *response) frameNode(f frame) node {
	return node{Value: f.doc, evidence: f.text, topic: r.topic}
}

// lastNode is the final frame or, if there is none, the error page, the status line or what went wrong.
func (r *response) lastNode() node {
	if len(r.frames) == 0 {
		return node{evidence: cmp.Or(r.exchange.Page, r.exchange.StatusLine(), r.skipReason), topic: r.topic}
	}
	return r.frameNode(r.frames[len(r.frames)-1])
}

// headerNode is where a flaw in the status or the headers is reported.
func (r *response) headerNode() node {
	evidence := r.exchange.StatusLine() + "\n" + traffic.FormatHeaders(r.exchange.ReplyHeaders)
	return node{evidence: evidence, topic: r.topic}
}

// payload removes any JSON-RPC envelope from a frame.
func (r *response) payload(root node) node {
	if r.session.usesJSONRPC() {
		return root.child("result")
	}
	return root
}

// result is the payload of the final frame.
func (r *response) result() node {
	return r.payload(r.lastNode())
}

func (r *response) header(name string) string {
	return traffic.HeaderValue(r.exchange.ReplyHeaders, name)
}

func (r *response) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(r.header("Content-Type"))
	return mediaType
}

// firstEvent is the only event, unless the response is a stream.
func (r *response) firstEvent() protocol.Event {
	if len(r.frames) == 0 {
		return protocol.Event{}
	}
	return r.frames[0].event
}

// state is the last task state in the response.
func (r *response) state() protocol.State {
	for _, f := range slices.Backward(r.frames) {
		if f.event.Status.State != "" {
			return f.event.Status.State
		}
	}
	return ""
}

func (r *response) succeeded() bool {
	return r.skipReason == "" && !r.refused()
}

// noTaskReason says why a send gave no task to test a rule on. It is empty if there is a task.
func (r *response) noTaskReason() string {
	event := r.firstEvent()

	switch {
	case r.skipReason != "":
		return r.skipReason
	case r.refused():
		return "The agent refused the message with " + r.outcome() + ". Give one that it accepts."
	case event.Kind == protocol.MessageEvent:
		return "The agent answered with a message, and made no task."
	case event.TaskID == "":
		return "The agent's answer names no task."
	default:
		return ""
	}
}

func asSentence(text string) string {
	return strings.TrimSuffix(text, ".") + "."
}
