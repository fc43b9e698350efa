package relay

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	jsonType        = "application/json"
	eventStreamType = "text/event-stream"
)

func newResponse(status int, contentType, body string) *http.Response {
	return &http.Response{
		Proto:         "HTTP/1.1",
		Status:        statusText(status),
		StatusCode:    status,
		Header:        http.Header{"Content-Type": {contentType}, "Content-Length": {strconv.Itoa(len(body))}},
		ContentLength: int64(len(body)),
		Body:          io.NopCloser(strings.NewReader(body)),
	}
}

func statusText(status int) string { return strconv.Itoa(status) + " " + http.StatusText(status) }

func textResponse(status int, text string) *http.Response {
	return newResponse(status, "text/plain; charset=utf-8", text+"\n")
}

// unreachableError is what a caller is told of an agent that gave no answer.
func unreachableError(failure *fault.Fault) protocol.WireError {
	return protocol.WireErrorForStatus(http.StatusBadGateway, "The tap got no answer from the agent: "+failure.Message)
}

func (x *exchange) failureResponse(failure *fault.Fault) *http.Response {
	wireErr := unreachableError(failure)

	switch {
	case x.isGRPC:
		return grpcErrorResponse(wireErr)
	case x.call == nil:
		return textResponse(wireErr.HTTPStatus, wireErr.Message)
	default:
		return newResponse(wireErr.HTTPStatus, jsonType, x.encodeError(wireErr))
	}
}

func (x *exchange) encodeError(wireErr protocol.WireError) string {
	if x.call.Target.Binding == card.JSONRPC {
		return wireErr.JSONRPC(x.request.ID, x.call.Target.Dialect())
	}
	return wireErr.REST(x.call.Target.Dialect())
}

// wireError returns the error that a reply ends with, on a binding that has no HTTP status for each call.
func (r *Reply) wireError() (wireErr protocol.WireError, ok bool) {
	switch {
	case r.Error != nil:
		return protocol.WireErrorOf(r.Error), true
	case r.Status >= http.StatusMultipleChoices && len(r.Frames) == 0:
		return protocol.WireErrorForStatus(r.Status, statusText(r.Status)), true
	default:
		return wireErr, false
	}
}

// replyResponse returns the response that the agent would have given, had it made the reply.
func (x *exchange) replyResponse(reply *Reply) *http.Response {
	var response *http.Response
	switch {
	case x.isGRPC:
		response = x.grpcReply(reply)
	case reply.Error == nil && len(reply.Frames) == 0 && reply.Status != 0:
		response = textResponse(reply.Status, statusText(reply.Status))
	default:
		response = x.httpReply(reply)
	}

	for name, values := range reply.Header {
		response.Header[http.CanonicalHeaderKey(name)] = values
	}
	return response
}

func (x *exchange) httpReply(reply *Reply) *http.Response {
	isJSONRPC := x.call.Target.Binding == card.JSONRPC

	var frames []Frame
	for _, frame := range reply.Frames {
		if isJSONRPC {
			frame.Text = withID(frame.Text, x.request.ID)
		}
		frames = append(frames, frame)
	}

	failure := reply.Error
	if failure != nil {
		frames = append(frames, Frame{Text: x.encodeError(protocol.WireErrorOf(failure))})
	} else if len(frames) == 1 && x.call.Target.Binding == card.REST && protocol.IsError(frames[0].Text) {
		_, failure = protocol.ParseResult(frames[0].Text)
	}

	// JSON-RPC's errors come with 200, and to a stream as an event, since the official clients read no other.
	status := http.StatusOK
	if failure != nil && len(frames) == 1 && !isJSONRPC {
		status = protocol.WireErrorOf(failure).HTTPStatus
	}

	response := newResponse(cmp.Or(reply.Status, status), jsonType, "")
	isStream := response.StatusCode == http.StatusOK && (x.call.Operation.IsStreaming() || len(frames) > 1)
	if isStream {
		response.Header.Set("Content-Type", eventStreamType)
		for i := range frames {
			frames[i].Text = "data: " + lineEnds.Replace(frames[i].Text) + "\n\n"
		}
	}

	x.setPacedBody(response, frames)
	return response
}

var lineEnds = strings.NewReplacer("\r\n", "\ndata: ", "\r", "\ndata: ", "\n", "\ndata: ")

// withID returns a JSON-RPC response with another id, and all else as it was. Any other frame stays as it is.
func withID(frame, id string) string {
	response, _ := jsondoc.Parse(frame)
	if response.Get("id") == nil {
		return frame
	}

	return jsondoc.Splice(frame, map[string]string{"/id": cmp.Or(id, "null")})
}

// setPacedBody gives a response a body that has each piece after its pause.
func (x *exchange) setPacedBody(response *http.Response, pieces []Frame) {
	if len(pieces) > 0 {
		response.Header.Del("Content-Length")
		response.ContentLength = -1
		response.Body = io.NopCloser(&pacedReader{caller: x.caller, pieces: pieces})
	}
}

type pacedReader struct {
	caller answerWriter
	pieces []Frame
	unread string
}

func (r *pacedReader) Read(p []byte) (int, error) {
	for r.unread == "" {
		if len(r.pieces) == 0 {
			return 0, io.EOF
		}

		next := r.pieces[0]
		if !next.await(r.caller.wait) {
			return 0, errHungUp
		}

		r.pieces = r.pieces[1:]
		r.unread = next.Text
	}

	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func unusableFrame(err error) protocol.WireError {
	return protocol.WireErrorOf(&fault.Fault{Message: fmt.Sprintf("The tap could not write its reply: %v", err)})
}
