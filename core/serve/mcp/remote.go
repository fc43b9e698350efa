package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
)

// remoteLink is a link to a server at a URL. It makes the SDK use our client, for its credentials, its limits and
// its error messages.
type remoteLink struct {
	rawURL    string
	accountID string
	client    *client.Client

	url *url.URL
	// usesSSE is set for the older transport, which is the fallback.
	usesSSE bool
	abort   context.CancelCauseFunc
	// lastRefusal describes the latest response, if that was not MCP. The SDK keeps only its status.
	lastRefusal atomic.Pointer[fault.Fault]

	// ctx ends when the link is closed.
	ctx    context.Context
	cancel context.CancelFunc
}

func newRemoteLink(source Source, c *client.Client) *remoteLink {
	r := &remoteLink{rawURL: source.URL, accountID: source.AccountID(), client: c}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

func (r *remoteLink) open(fallback bool, abort context.CancelCauseFunc) (sdk.Transport, string, error) {
	parsed, err := url.Parse(r.rawURL)
	if err != nil || !isHTTPURL(parsed) {
		return nil, "", fault.New(fault.Usage, "The MCP server's address is not an http or https URL").
			WithHint("It looks like http://127.0.0.1:3001/mcp.")
	}

	r.url = parsed
	r.usesSSE = fallback
	r.abort = abort

	httpClient := &http.Client{Transport: r}
	if r.usesSSE {
		sse := &sdk.SSEClientTransport{Endpoint: r.rawURL, HTTPClient: httpClient, MaxEventSize: limit.Frame.Bytes}
		return sse, handshakeVersion, nil
	}

	streamable := &sdk.StreamableClientTransport{
		Endpoint:     r.rawURL,
		HTTPClient:   httpClient,
		MaxEventSize: limit.Frame.Bytes,
	}
	return streamable, newestVersion, nil
}

func isHTTPURL(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// RoundTrip implements http.RoundTripper.
func (r *remoteLink) RoundTrip(request *http.Request) (*http.Response, error) {
	// The SSE transport lets the server say where to post.
	if requested := origin.Of(request.URL); requested != origin.Of(r.url) {
		shown := transport.MaskedURL(r.url)
		return nil, fault.New(fault.BadReply, "%s asks for messages to go to another origin, %s", shown, requested)
	}

	// The request is cancelled if the link closes first.
	ctx, cancel := context.WithCancel(request.Context())
	stopWatching := context.AfterFunc(r.ctx, cancel)
	context.AfterFunc(ctx, func() { stopWatching() })

	// A DELETE only ends the session. It must not overwrite the refusal that explains why the session ends.
	tracksRefusal := request.Method != http.MethodDelete
	if tracksRefusal {
		r.lastRefusal.Store(nil)
	}

	capture := traffic.Capture{Agent: r.accountID, Routine: true}
	response, err := r.client.Do(r.accountID, request.Clone(traffic.WithCapture(ctx, capture)))
	if err != nil {
		failure := fault.From(err)
		if failure.Code == fault.Unreachable && ctx.Err() == nil {
			r.abort(err) // The SDK would keep retrying for 20 s, without telling the tasks.
		}
		if failure.NeedsSignIn() && tracksRefusal {
			r.lastRefusal.Store(failure)
		}

		cancel()
		return nil, err
	}

	contentType := strings.ToLower(response.Header.Get("Content-Type"))
	succeeded := response.StatusCode/100 == 2
	if succeeded && strings.HasPrefix(contentType, "text/event-stream") {
		return response, nil
	}

	defer cancel()
	defer response.Body.Close()

	body, err := limit.Frame.ReadAll(response.Body)
	if err != nil {
		return nil, transport.Explain(request.URL, err)
	}
	if tracksRefusal && (!succeeded || transport.IsHTML(body)) {
		r.lastRefusal.Store(transport.ExplainResponse(response, body))
	}

	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func (r *remoteLink) wasDeclined(err error) bool {
	if _, isFault := errors.AsType[*fault.Fault](err); isFault {
		return false
	}

	refusal := r.lastRefusal.Load()
	if r.usesSSE {
		// Any response other than its stream declines the SSE transport, except a demand to sign in.
		return refusal == nil || !refusal.NeedsSignIn()
	}
	if refusal == nil {
		return false
	}

	// According to MCP, these are the statuses of a server that has only the SSE transport.
	switch refusal.WireCode {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed:
		return true
	}
	return false
}

func (r *remoteLink) close() {
	r.cancel()
}

func (r *remoteLink) explain(cause error, opened bool) *fault.Fault {
	if known, ok := errors.AsType[*fault.Fault](cause); ok {
		return withSignInHint(*known)
	}
	if refusal := r.lastRefusal.Load(); refusal != nil {
		return explainRefusal(*refusal, cause, opened)
	}

	// The SDK's message may quote the URL, including any key in it.
	shown := transport.MaskedURL(r.url)
	reason := strings.ReplaceAll(cause.Error(), r.rawURL, shown)
	reason = human.Line(reason, maxQuoteLength)

	if opened {
		return fault.New(fault.Interrupted, "The MCP session with %s broke off", shown).WithDetails(reason)
	}
	return fault.New(fault.BadReply, "%s does not answer as an MCP server", shown).WithDetails(reason)
}

// explainRefusal returns a copy of an HTTP refusal, with a hint that applies to an MCP server.
func explainRefusal(refusal fault.Fault, cause error, opened bool) *fault.Fault {
	switch {
	case refusal.NeedsSignIn():
		return withSignInHint(refusal)
	case !refusal.Transient() && !opened && !isRPCError(cause):
		refusal.Message += ", which is not MCP"
		refusal.Hint = "Check the address. An MCP server's URL often ends in /mcp or /sse."
	default:
		refusal.Hint = "Look in the server's own log."
	}
	return &refusal
}

// withSignInHint returns a copy of a fault. If the server refused the request, the hint speaks of it, not of an agent.
func withSignInHint(failure fault.Fault) *fault.Fault {
	switch {
	case failure.WireCode == 0:
	case failure.Code == fault.SignInNeeded:
		failure.Hint = "The MCP server wants you to sign in."
	case failure.Code == fault.SignInFailed:
		failure.Hint = "The MCP server did not accept your credentials, or they do not allow this."
	}
	return &failure
}
