package client

import (
	"errors"
	"net/http"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/protocol"
)

// ErrUnreadBody is the cause of a fault about a body that broke off, or that is past a limit or cannot be decoded.
var ErrUnreadBody = errors.New("the body could not be read")

// ReadResponse reads the response to another program's call as it would read that to our own. The page is a body
// that is not frames. Package grpcjson finds the method from the URL of the response's request.
func (t Target) ReadResponse(
	operation protocol.Operation, response *http.Response, deliver func(frames []string), note func(finding.Finding),
) (page []byte, err error) {
	if t.Binding != card.GRPC {
		r := Request{Operation: operation, OnFinding: note, isSite: t.Binding == card.Site}
		return r.readHTTP(response, deliver)
	}

	method, _ := grpcjson.FindMethod(response.Request.URL.Path) // An unknown method can still decode.
	return readGRPC(method, response, deliver)
}

func unreadBody(response *http.Response, err error) error {
	failure := *transport.Explain(response.Request.URL, err)
	failure.Cause = errors.Join(failure.Cause, ErrUnreadBody)

	return &failure
}
