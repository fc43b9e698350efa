package client

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// maxExaminedBytes is how much of an unexpected body is used for its fault.
const maxExaminedBytes = 16 << 10

// requestBody is a body that can be read again, for a redirect.
type requestBody struct {
	size int
	open func() io.ReadCloser
}

func textBody(text string) requestBody {
	return requestBody{size: len(text), open: func() io.ReadCloser { return io.NopCloser(strings.NewReader(text)) }}
}

// doHTTP sends a request with a body, and records the status and headers of its response.
// The URL in the response has no credentials, so that it can be shown.
func doHTTP(ctx context.Context, r Request, body requestBody, recording recorder) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, http.NoBody)
	if err != nil {
		return nil, fault.New(fault.Usage, "%v", err)
	}

	if body.size > 0 {
		request.ContentLength = int64(body.size)
		request.Body = body.open()
		request.GetBody = func() (io.ReadCloser, error) { return body.open(), nil }
	}

	request.Header = r.Header // Signing has made this copy.
	request.Host = r.Header.Get("Host")
	if err := r.signer.Seal(request); err != nil {
		return nil, err
	}

	response, err := r.signer.HTTP.Do(request)
	if err != nil {
		return nil, err
	}

	recording.SetResponse(response)
	response.Request = &http.Request{URL: r.signer.Strip(response.Request.URL)}
	return response, nil
}

// sendHTTP carries JSON-RPC, REST and the calls of site agents.
func sendHTTP(ctx context.Context, r Request, recording recorder, deliver deliverFunc) error {
	response, err := doHTTP(ctx, r, textBody(r.Body), recording)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	page, err := r.readHTTP(response, deliver)
	if page != nil {
		recording.SetErrorBody(page)
	}

	return err
}

// readHTTP delivers the frames of a response. The page is a body that is not frames.
func (r Request) readHTTP(response *http.Response, deliver deliverFunc) (page []byte, err error) {
	succeeded := isSuccess(response)
	reader := bufio.NewReaderSize(response.Body, 1) // It is only for a peek, and larger reads pass through.
	if succeeded && r.isStream(response, reader) {
		return nil, r.readStream(response, reader, deliver)
	}

	body, err := limit.Frame.ReadAll(reader)
	if err != nil {
		return nil, unreadBody(response, err)
	}

	frame := strings.TrimPrefix(frozen.String(body), "\ufeff")
	isResult := succeeded && r.Operation == protocol.GetResult // A result may be anything, even HTML or empty.
	isProtocolError := !succeeded && !r.isSite && !isGatewayStatus(response) && protocol.IsError(frame)

	switch {
	case r.hasOtherMediaType && refusesMediaType(response, frame):
		return body, unexpectedResponse(response, body).WithCause(errWantsOtherMediaType)
	case isResult || isProtocolError:
		deliver([]string{frame})
	case !succeeded || transport.IsHTML(body):
		return body, unexpectedResponse(response, body)
	case len(body) > 0:
		deliver([]string{frame})
	}

	return nil, nil
}

// unexpectedResponse returns the fault of a response that is not the agent's answer.
func unexpectedResponse(response *http.Response, body []byte) *fault.Fault {
	return transport.ExplainResponse(response, body[:min(len(body), maxExaminedBytes)])
}

// isGatewayStatus reports whether the status matters more than any error in the body: sign in, or come back later.
func isGatewayStatus(response *http.Response) bool {
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return true
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	default:
		return transport.RetryAfter(response.Header) > 0
	}
}

func isSuccess(response *http.Response) bool {
	return response.StatusCode/100 == 2
}
