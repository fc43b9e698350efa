package client

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/fault"
	"a2adesk/core/jsondoc"
	"a2adesk/core/limit"
	"a2adesk/core/protocol"
	"a2adesk/core/wire"
)

// Request is a call encoded for a target, so that it can be recorded before it is sent.
type Request struct {
	Target    Target
	Operation protocol.Operation
	Body      string
}

// Encode prepares a call.
func (t Target) Encode(call protocol.Call) Request {
	return Request{t, call.Operation, call.JSONRPC(uuid.NewString(), t.Dialect(), t.Tenant)}
}

// Exchange sends a request and delivers the frames of the answer as they arrive, whether it is one
// reply or a stream. The slice is reused. The error is a *fault.Fault.
func (c *Client) Exchange(ctx context.Context, r Request, deliver func(frames []string)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.Target.URL, strings.NewReader(r.Body))
	if err != nil {
		return fault.New(fault.Usage, "%v", err)
	}
	r.setHeaders(request.Header)
	response, err := c.HTTP.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	succeeded := response.StatusCode/100 == 2
	if succeeded && isEventStream(response) {
		if err := wire.ReadEvents(response.Body, deliver); err != nil {
			return wire.Explain(request.URL, err)
		}
		return nil
	}
	body, err := limit.Frame.ReadAll(response.Body)
	if err != nil {
		return wire.Explain(request.URL, err)
	}
	refusal := wire.Refusal(response, body[:min(len(body), 16<<10)])
	if succeeded && (len(body) == 0 || wire.IsHTML(body)) || !succeeded && (refusal.Code == fault.SignInNeeded || !isRPCError(body)) {
		return refusal
	}
	deliver([]string{strings.TrimPrefix(string(body), "\ufeff")})
	return nil
}

func (r Request) setHeaders(header http.Header) {
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json")
	if r.Operation == protocol.Stream {
		header.Set("Accept", "text/event-stream")
	}
	header.Set("A2A-Version", string(r.Target.Dialect()))
	if len(r.Target.Extensions) > 0 {
		name := "A2A-Extensions"
		if r.Target.Dialect() != protocol.V10 {
			name = "X-" + name
		}
		header.Set(name, strings.Join(r.Target.Extensions, ", "))
	}
}

func isEventStream(response *http.Response) bool {
	return strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
}

func isRPCError(body []byte) bool {
	doc, _ := jsondoc.Parse(string(body))
	return doc.Get("jsonrpc") != nil && doc.Get("error") != nil
}
