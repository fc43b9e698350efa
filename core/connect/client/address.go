package client

import (
	"errors"
	"math"
	"net/url"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// ParseURL parses an http or https address, whose scheme may be left out.
func ParseURL(text string) (*url.URL, error) {
	address, err := parseAddress(text)
	if err != nil {
		return nil, err
	}

	if address.User != nil {
		return nil, fault.New(fault.Usage, "The address holds a user name or password").
			WithHint("Leave it out, and sign in with Basic.")
	}

	return address, nil
}

// parseAddress is ParseURL for an address that may hold a user name and password.
func parseAddress(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	rawURL := text
	if !strings.Contains(text, "://") {
		rawURL = "//" + text
	}

	address, err := url.Parse(rawURL)
	if parseErr, ok := errors.AsType[*url.Error](err); ok {
		return nil, notAnAddress(text, parseErr.Err.Error())
	}

	if port, _ := strconv.Atoi(address.Port()); port > math.MaxUint16 {
		return nil, notAnAddress(text, "a port is at most 65535")
	}
	if address.Hostname() == "" {
		return nil, notAnAddress(text, "it has no host")
	}

	if address.Scheme == "" {
		address.Scheme = card.DefaultURLScheme(address.Hostname())
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, notAnAddress(text, "it must start with http:// or https://")
	}

	address.Fragment = ""
	return address, nil
}

func notAnAddress(text, reason string) error {
	// Both the text and the parser's reason could quote a password.
	if _, host, hasUser := strings.Cut(text, "@"); hasUser {
		text = "…@" + host
		reason = "escape any / ? # or space in its password"
	}

	shown := human.Line(secret.Mask(nil).URL(text), 200)
	return fault.New(fault.Usage, "%q is not an address: %s", shown, reason).WithHint(refHint)
}

// httpSchemes maps the schemes of WebSocket and gRPC addresses to those of HTTP.
var httpSchemes = []struct {
	from string
	to   string
}{
	{"ws://", "http://"},
	{"wss://", "https://"},
	{"grpc://", "http://"},
	{"grpcs://", "https://"},
	{"dns:///", ""},
}

// ParseEndpoint parses a binding's address, whose scheme may be left out.
func ParseEndpoint(text string, binding card.Binding) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if binding == card.GRPC || binding == card.WebSocket {
		for _, scheme := range httpSchemes {
			if rest, found := strings.CutPrefix(text, scheme.from); found {
				text = scheme.to + rest
			}
		}
	}

	address, err := ParseURL(text)
	if err != nil {
		return nil, err
	}

	if address.Port() == "443" && !strings.Contains(text, "://") {
		address.Scheme = "https"
	}
	if binding == card.WebSocket {
		address.Scheme = strings.Replace(address.Scheme, "http", "ws", 1)
	}

	return address, nil
}

// HasWebSocketScheme reports whether an address is a WebSocket's.
func HasWebSocketScheme(address string) bool {
	return strings.HasPrefix(address, "ws://") || strings.HasPrefix(address, "wss://")
}

// versionInQuery returns the version that an address asks for in its query, or "".
// Azure AI Foundry refuses a request whose header names another version.
func versionInQuery(address string) string {
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(strings.ToLower(rawQuery)) // What can be read is enough.

	return protocol.WireVersion(query.Get("a2a-version"))
}

// joinURL adds an escaped path and a query to an address, which keeps its own query.
func joinURL(address, path string, query url.Values) string {
	if path == "" {
		return address
	}

	base, ownQuery, _ := strings.Cut(address, "?")
	base = strings.TrimSuffix(base, "/")
	rawQuery := strings.Trim(ownQuery+"&"+query.Encode(), "&")

	return withQuery(base+path, rawQuery)
}

// SiteRoot returns a site's address. Some cards give the address of its tasks instead.
func SiteRoot(address string) string {
	base, rawQuery, _ := strings.Cut(address, "?")
	base = strings.TrimSuffix(base, "/")
	base = strings.TrimSuffix(base, protocol.SiteTasksPath)
	base = strings.TrimSuffix(base, "/a2a")

	return withQuery(base, rawQuery)
}

// withQuery adds a query, which may be empty, to an address that has none.
func withQuery(address, rawQuery string) string {
	return strings.TrimSuffix(address+"?"+rawQuery, "?")
}
