package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/transport"
)

// remote is a server at a URL. It gives the SDK our HTTP client, with its limits and its wording.
type remote struct {
	url  string
	http *transport.Client

	address *url.URL
	older   bool
	lose    context.CancelCauseFunc
	// refusal is the latest answer, if that was not MCP. The SDK keeps only its status.
	refusal atomic.Pointer[fault.Fault]

	life context.Context
	cut  context.CancelFunc
}

func newRemote(url string, http *transport.Client) *remote {
	r := &remote{url: url, http: http}
	r.life, r.cut = context.WithCancel(context.Background())
	return r
}

func (r *remote) open(fallback bool, lose context.CancelCauseFunc) (sdk.Transport, string, error) {
	address, err := url.Parse(r.url)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, "", fault.New(fault.Usage, "The MCP server's address is not an http or https URL").WithHint("It looks like http://127.0.0.1:3001/mcp.")
	}

	r.address = address
	r.older = fallback
	r.lose = lose
	client := &http.Client{Transport: r}
	if fallback {
		return &sdk.SSEClientTransport{Endpoint: r.url, HTTPClient: client, MaxEventSize: limit.Frame.Bytes}, handshakeVersion, nil
	}

	return &sdk.StreamableClientTransport{Endpoint: r.url, HTTPClient: client, MaxEventSize: limit.Frame.Bytes}, "", nil
}

// RoundTrip implements http.RoundTripper.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin.Of(request.URL) != origin.Of(r.address) { // The older transport lets the server say where to post.
		return nil, fault.New(fault.BadReply, "%s asks for messages to go to another origin, %s", transport.Shown(r.address), origin.Of(request.URL))
	}

	ctx, cancel := context.WithCancel(request.Context())
	detach := context.AfterFunc(r.life, cancel)
	context.AfterFunc(ctx, func() { detach() })
	if request.Method != http.MethodDelete { // That only ends the session, whose cause is still to be told.
		r.refusal.Store(nil)
	}

	response, err := r.http.Do(request.Clone(ctx))
	if err != nil {
		if fault.From(err).Code == fault.Unreachable && ctx.Err() == nil {
			r.lose(err) // The SDK would go on trying for 20 s, with the tasks none the wiser.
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
	if request.Method != http.MethodDelete && (!succeeded || transport.IsHTML(body)) {
		r.refusal.Store(transport.Refusal(response, body))
	}

	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// declined holds for the statuses that MCP names as those of a server with the older transport.
// That one is declined in turn by whatever is not its stream.
func (r *remote) declined(err error) bool {
	if _, isKnown := errors.AsType[*fault.Fault](err); isKnown {
		return false
	}

	refusal := r.refusal.Load()
	if r.older {
		return refusal == nil || !refusal.NeedsSignIn()
	}
	return refusal != nil && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, refusal.WireCode)
}

func (r *remote) end() { r.cut() }

func (r *remote) explain(cause error, opened bool) *fault.Fault {
	if why, isKnown := errors.AsType[*fault.Fault](cause); isKnown {
		return why
	}

	if refusal := r.refusal.Load(); refusal != nil {
		why := *refusal
		why.Hint = "Look in the server's own log."
		if why.NeedsSignIn() {
			why.Hint = "The bridge does not sign in. Run the server by command, or put its key in the URL if it takes one there."
		} else if !why.Transient() && !opened && !errors.As(cause, new(*jsonrpc.Error)) {
			why.Message += ", which is not MCP"
			why.Hint = "Check the address. An MCP server's often ends in /mcp or /sse."
		}
		return &why
	}

	// The SDK's words may quote the address, key and all.
	shown := transport.Shown(r.address)
	words := human.Line(strings.ReplaceAll(cause.Error(), r.url, shown), maxWords)
	if opened {
		return fault.New(fault.Interrupted, "The MCP session with %s broke off", shown).WithDetails(words)
	}

	return fault.New(fault.BadReply, "%s does not answer as an MCP server", shown).WithDetails(words)
}
