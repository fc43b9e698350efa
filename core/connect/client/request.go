package client

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Request is a call as it will be sent, so that it can be recorded or edited first.
type Request struct {
	// Title labels the exchange in the traffic.
	Title  string
	Kind   traffic.Kind
	Method string
	URL    string
	Header http.Header
	// Body is JSON even for gRPC, which encodes it when it is sent.
	Body string
	// Operation is zero for a request that the user wrote.
	Operation protocol.Operation
	// AccountID selects the credentials to attach. It is empty for none.
	AccountID string

	// OnFinding is told of a flaw in how the response is framed. It may be nil, and is called on another goroutine.
	OnFinding func(finding.Finding)

	// isSite is set for a site agent. Any of its replies may be a result, and its errors are not the protocol's.
	isSite bool
	// hasOtherMediaType is set for a request of 1.0's REST binding, until it has been tried as a2aJSON.
	hasOtherMediaType bool
	// line is set for a request that is made on one.
	line *Line
	// signer, if it is set, is used in place of a new one from the account.
	signer *auth.Signer
	// credentialsOptional sends the request without its credentials if they are withheld.
	credentialsOptional bool
	// anonymous sends the request without any credentials.
	anonymous bool
	// passwords names the fields whose values must be masked.
	passwords []string
}

// WithoutCredentials returns the request as someone who has not signed in would send it.
func (r Request) WithoutCredentials() Request {
	r.anonymous = true
	return r
}

// Encode turns a call into a request. Its error says why the target cannot carry the call.
func (t Target) Encode(call protocol.Call) (Request, error) {
	kind := traffic.HTTP
	base := t.URL
	route := protocol.Route{Method: http.MethodPost}
	call.FileBytes = cmp.Or(call.FileBytes, t.FileBytes)

	var err error
	switch t.Binding {
	case card.REST:
		route, err = call.REST(t.Dialect(), t.Tenant)
	case card.Site:
		base = SiteRoot(base)
		route, err = call.Site()
	case card.GRPC:
		kind = traffic.GRPC
		base = schemeAndHost(base) // A gRPC path is the method, and can have no prefix.
		route.Path, route.Body, err = call.GRPC(t.Dialect(), t.Tenant)
	case card.WebSocket:
		kind = traffic.WebSocket
		route.Method = http.MethodGet
		route.Body, err = call.WebSocket(uuid.NewString(), t.Dialect(), t.Tenant)
	default:
		route.Body, err = call.JSONRPC(uuid.NewString(), t.Dialect(), t.Tenant)
	}

	header := t.headers(call)
	if route.Body == "" {
		header.Del("Content-Type")
	}

	request := Request{
		Title:     call.Operation.String(),
		Kind:      kind,
		Method:    route.Method,
		URL:       joinURL(base, route.Path, route.Query),
		Header:    header,
		Body:      route.Body,
		Operation: call.Operation,
		AccountID: t.AccountID,
		isSite:    t.Binding == card.Site,
		passwords: t.Passwords,

		hasOtherMediaType: t.Binding == card.REST && t.Dialect() == protocol.V10,
	}

	return request, err
}

// schemeAndHost drops the rest of an address. One that does not parse is returned as it is.
func schemeAndHost(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		return text
	}

	return address.Scheme + "://" + address.Host
}

func (t Target) headers(call protocol.Call) http.Header {
	header := http.Header{}
	switch {
	case t.Binding == card.GRPC:
		header.Set("Content-Type", "application/grpc")
		header.Set("TE", "trailers")
		header.Set("Grpc-Accept-Encoding", transport.GRPCEncodings)
	case t.Binding == card.WebSocket:
		header.Set("Sec-WebSocket-Protocol", Subprotocol)
	case call.Operation.IsStreaming():
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "text/event-stream")
	default:
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "application/json")
	}

	if t.Binding != card.WebSocket { // Its handshake is shared with other calls.
		for name, value := range call.Trace.Each {
			header.Set(name, value)
		}
	}

	dialect := t.Dialect()
	if dialect == protocol.V10 || dialect == protocol.V03 {
		header.Set("A2A-Version", protocol.WireVersion(t.Version))
	}

	extensions := slices.Concat(t.Extensions, call.Message.Extensions)
	slices.Sort(extensions)
	extensions = slices.Compact(extensions)

	if len(extensions) > 0 {
		name := "X-A2A-Extensions"
		if dialect == protocol.V10 {
			name = "A2A-Extensions"
		}
		header.Set(name, strings.Join(extensions, ","))
	}

	return header
}

// NewEditedRequest makes a request from what the user has written, however malformed its body is.
// A header or a parameter that is still masked stands for the account's credentials.
func NewEditedRequest(accountID string, kind traffic.Kind, method, address, headers, body string) (Request, error) {
	if hasMask(body) {
		return Request{}, fault.New(fault.Usage, "The request holds a masked secret").
			WithHint("Type it in place of " + secret.Masked + ", or take it out.")
	}

	binding := card.JSONRPC
	if kind == traffic.WebSocket {
		binding = card.WebSocket
	}

	endpoint, err := ParseEndpoint(address, binding)
	if err != nil {
		return Request{}, err
	}

	parameters := strings.Split(endpoint.RawQuery, "&")
	parameters = slices.DeleteFunc(parameters, hasMask)
	endpoint.RawQuery = strings.Join(parameters, "&")

	header, err := traffic.ParseHeaders(headers)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return hasMask(values[0]) })

	request := Request{
		Title:     "Resent",
		Kind:      kind,
		Method:    strings.TrimSpace(method),
		URL:       endpoint.String(),
		Header:    header,
		Body:      body,
		AccountID: accountID,
		anonymous: !hasMask(address) && !hasMask(headers),
	}

	return request, err
}

func hasMask(text string) bool { return strings.Contains(text, secret.Masked) }
