package client

import (
	"context"
	"net/http"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// do makes a request with a body, and records the head of its answer.
func do(ctx context.Context, r Request, body string, recording *traffic.Recording) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, strings.NewReader(body))
	if err != nil {
		return nil, fault.New(fault.Usage, "%v", err)
	}

	request.Header, request.Host = r.Header.Clone(), r.Header.Get("Host")
	response, err := r.pass.HTTP.Do(request)
	recording.Answered(response)
	if err == nil {
		response.Request = &http.Request{URL: r.pass.Strip(response.Request.URL)}
	}

	return response, err
}

// overHTTP carries JSON-RPC, REST and the calls of site agents.
func (c *Client) overHTTP(ctx context.Context, r Request, recording *traffic.Recording, deliver func(frames []string)) error {
	response, err := do(ctx, r, r.Body, recording)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	succeeded := response.StatusCode/100 == 2
	if succeeded && isEventStream(response) {
		if err := transport.ReadEvents(response.Body, deliver); err != nil {
			return transport.Explain(response.Request.URL, err)
		}
		return nil
	}

	body, err := limit.Frame.ReadAll(response.Body)
	if err != nil {
		return transport.Explain(response.Request.URL, err)
	}

	frame := strings.TrimPrefix(string(body), "\ufeff")
	switch {
	case succeeded && r.Operation == protocol.GetResult, !succeeded && !r.site && !isGatewayStatus(response) && protocol.IsError(frame):
	case !succeeded || transport.IsHTML(body):
		return refuse(response, body, recording)
	case len(body) == 0:
		return nil
	}

	deliver([]string{frame})
	return nil
}

// isGatewayStatus reports whether the status says more than any error in the body: sign in, or come back later.
func isGatewayStatus(response *http.Response) bool {
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return transport.RetryAfter(response.Header) > 0
}

// refuse records a response that is not the agent's answer, and words it.
func refuse(response *http.Response, body []byte, recording *traffic.Recording) error {
	recording.Page(body)
	return transport.Refusal(response, body[:min(len(body), 16<<10)])
}

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}
