package client

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Request is a call as it will go out, so that it can be recorded, or edited, before it is sent.
type Request struct {
	// Title says what it is for, in the traffic.
	Title       string
	Kind        traffic.Kind
	Method, URL string
	Header      http.Header
	// Body is JSON even for gRPC, which encodes it on the way out.
	Body string
	// Operation is zero for a request of the user's own.
	Operation protocol.Operation
	// site is set if any reply may be a result, and an error is never the protocol's.
	site bool

	// Home is the agent's whose credentials go with it. It is empty for none.
	Home string
	pass *auth.Pass
	// mayGoUnsigned goes without credentials that cannot go, and anonymous without any.
	mayGoUnsigned, anonymous bool
	passwords                []string
}

// Encode prepares a call. Its error says why the target cannot carry it.
func (t Target) Encode(call protocol.Call) (r Request, err error) {
	r = Request{Title: call.Operation.String(), Kind: traffic.HTTP, Operation: call.Operation, Header: t.headers(call), site: t.Binding == card.Site, Home: t.Home, passwords: t.Passwords}
	route := protocol.Route{Method: http.MethodPost}
	base := t.URL
	switch t.Binding {
	case card.REST:
		route, err = call.REST(t.Dialect(), t.Tenant)
	case card.Site:
		route, err = call.Site()
		base = siteRoot(base)
	case card.GRPC:
		r.Kind = traffic.GRPC
		route.Path, route.Body, err = call.GRPC(t.Dialect(), t.Tenant)
		if address, parseErr := url.Parse(base); parseErr == nil { // gRPC has no place for a path.
			base = address.Scheme + "://" + address.Host
		}
	case card.WebSocket:
		r.Kind = traffic.WebSocket
		route.Method = http.MethodGet
		fallthrough
	default:
		route.Body, err = call.JSONRPC(uuid.NewString(), t.Dialect(), t.Tenant)
	}

	r.Method = route.Method
	r.URL = under(base, route.Path, route.Query)
	r.Body = route.Body
	if r.Body == "" {
		r.Header.Del("Content-Type")
	}

	return r, err
}

// under adds an escaped path and a query to an address, which keeps its own query.
func under(address, path string, query url.Values) string {
	if path == "" {
		return address
	}
	base, own, _ := strings.Cut(address, "?")
	return strings.TrimSuffix(strings.TrimSuffix(base, "/")+path+"?"+strings.Trim(own+"&"+query.Encode(), "&"), "?")
}

// siteRoot returns a site's address, which some cards give as that of its tasks.
func siteRoot(address string) string {
	base, query, _ := strings.Cut(address, "?")
	base = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, "/"), protocol.SiteTasks), "/a2a")
	return strings.TrimSuffix(base+"?"+query, "?")
}

func (t Target) headers(call protocol.Call) http.Header {
	header := http.Header{}
	switch {
	case t.Binding == card.GRPC:
		header.Set("Content-Type", "application/grpc")
		header.Set("TE", "trailers")
	case t.Binding == card.WebSocket:
		header.Set("Sec-WebSocket-Protocol", Subprotocol)
	case call.Operation.Streams():
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "text/event-stream")
	default:
		header.Set("Content-Type", "application/json")
		header.Set("Accept", "application/json")
	}

	if t.Dialect() == protocol.V10 || t.Dialect() == protocol.V03 {
		header.Set("A2A-Version", string(t.Dialect()))
	}

	if extensions := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Extensions, call.Message.Extensions)))); len(extensions) > 0 {
		name := "A2A-Extensions"
		if t.Dialect() != protocol.V10 {
			name = "X-" + name
		}
		header.Set(name, strings.Join(extensions, ","))
	}

	return header
}

// Exchange sends a request and delivers the frames of the answer as they arrive, whether it is one
// reply or a stream. The error is a *fault.Fault, or the cause of the context's end.
func (c *Client) Exchange(ctx context.Context, r Request, deliver func(frames []string)) error {
	c.Traffic.Watch(ctx, r.passwords)
	err := c.signed(ctx, r, func(ctx context.Context, r Request, recording *traffic.Recording) error {
		return c.carry(ctx, r, recording, deliver)
	})
	// The specification subscribes with POST, and its protobuf definition with GET.
	if why := fault.From(err); why != nil && r.Operation == protocol.Subscribe && r.Method == http.MethodPost && strings.Contains(r.URL, ":subscribe") &&
		(why.WireCode == http.StatusNotFound || why.WireCode == http.StatusMethodNotAllowed) {
		r.Method = http.MethodGet
		r.Body = ""
		return c.Exchange(ctx, r, deliver)
	}

	return err
}

// Edited makes a request of what the user has written, however malformed its body. A header or a
// parameter that is still masked stands for the credentials of the agent with that home.
func Edited(home string, kind traffic.Kind, method, address, headers, body string) (Request, error) {
	if strings.Contains(body, secret.Masked) {
		return Request{}, fault.New(fault.Usage, "The request holds a masked secret").WithHint("Type it in place of " + secret.Masked + ", or take it out.")
	}

	binding := card.JSONRPC
	if kind == traffic.WebSocket {
		binding = card.WebSocket
	}

	parsed, err := ParseEndpoint(address, binding)
	if err != nil {
		return Request{}, err
	}

	header, err := traffic.ParseLines(headers)
	maps.DeleteFunc(header, func(_ string, values []string) bool { return strings.Contains(values[0], secret.Masked) })
	parsed.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(parsed.RawQuery, "&"), func(pair string) bool { return strings.Contains(pair, secret.Masked) }), "&")

	return Request{
		Title: "Resent", Kind: kind, Method: strings.TrimSpace(method), URL: parsed.String(), Header: header, Body: body,
		Home: home, anonymous: !strings.Contains(address+headers, secret.Masked),
	}, err
}
