package relay

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// ownAddress is the relay's address as one caller knows it.
type ownAddress struct {
	authority string
	// isSecure is set if the caller came through a tunnel that has TLS.
	isSecure bool
}

// url returns the address with a scheme, which is http, ws or grpc.
func (a ownAddress) url(scheme string) string {
	if a.isSecure {
		scheme += "s"
	}
	return scheme + "://" + a.authority
}

// rewrite returns what stands for one of a card's addresses on the relay. An interface that cannot be tapped keeps
// its address. One that the relay was not started for leads to an error, rather than quietly around the tap.
func (r *routes) rewrite(address card.Address, own ownAddress) string {
	agentURL := parseAddress(address.URL, address.Binding)
	if agentURL == nil || !client.Supports(address.Interface) {
		return address.Written()
	}
	if address.Binding == card.GRPC {
		return rewriteGRPC(address.Written(), own)
	}

	scheme := "http"
	if address.Binding == card.WebSocket || client.HasWebSocketScheme(address.URL) {
		scheme = "ws"
	}

	ownPath, ok := r.ownPathOf(agentURL)
	if !ok {
		return own.url(scheme) + untappedPath
	}

	// What follows the host stays as it was written, such as the {id} of a site's route.
	user, written := splitAtHost(address.URL)
	own.authority = user + own.authority
	return own.url(scheme) + strings.TrimSuffix(ownPath, agentURL.EscapedPath()) + written
}

// splitAtHost returns what an address has before its host, apart from the scheme, and all that it has after it.
func splitAtHost(address string) (user, rest string) {
	if _, afterScheme, found := strings.Cut(address, "://"); found {
		address = afterScheme
	}

	hostEnd := strings.IndexAny(address+"/", "/?#")
	return address[:strings.LastIndexByte(address[:hostEnd], '@')+1], address[hostEnd:]
}

// rewriteGRPC keeps the form of an address, since each client takes only some.
func rewriteGRPC(written string, own ownAddress) string {
	scheme, _, hasScheme := strings.Cut(strings.TrimSpace(written), "://")

	switch {
	case !hasScheme:
		return own.authority
	case scheme == "dns":
		return "dns:///" + own.authority
	default:
		return own.url(strings.TrimSuffix(scheme, "s"))
	}
}

// withoutCredentials returns an address with no user, no key in its query, and no parameter that has been masked.
func withoutCredentials(address string) string {
	if user, _ := splitAtHost(address); user != "" {
		address = strings.Replace(address, user, "", 1)
	}

	base, query, hasQuery := strings.Cut(address, "?")
	if !hasQuery {
		return address
	}

	plain, _ := auth.ExtractCredentials(&url.URL{RawQuery: query})
	isMasked := func(parameter string) bool { return strings.Contains(parameter, secret.Masked) }
	parameters := slices.DeleteFunc(strings.Split(plain.RawQuery, "&"), isMasked)

	return strings.TrimSuffix(base+"?"+strings.Join(parameters, "&"), "?")
}

// locationHeaders are the headers of a response that name where a caller is to go next.
var locationHeaders = []string{"Location", "Content-Location", "Operation-Location"}

// rewriteLocations calls set for each header that would lead a caller around the relay, or to a wrong path on it.
func (x *exchange) rewriteLocations(header http.Header, set func(name, value string)) {
	for _, name := range locationHeaders {
		values := header[name]
		if len(values) != 1 || x.to.upstream == nil {
			continue
		}

		if rewritten := x.rewriteLocation(values[0]); rewritten != values[0] {
			set(name, rewritten)
		}
	}
}

func (x *exchange) rewriteLocation(location string) string {
	reference, err := url.Parse(location)
	if err != nil {
		return location
	}

	absolute := x.to.address().ResolveReference(reference)
	ownPath, passes := x.relay.routes.ownPathOf(absolute)
	isRelative := reference.Host == ""

	switch {
	case !passes && isRelative:
		return absolute.String()
	case !passes || !strings.HasPrefix(absolute.Scheme, "http"):
		return location
	case isRelative && ownPath == absolute.EscapedPath() && x.ownPath == x.to.path:
		return location
	}

	rest := url.URL{RawQuery: absolute.RawQuery, Fragment: absolute.Fragment, RawFragment: absolute.RawFragment}
	return x.ownAddress().url("http") + ownPath + rest.String()
}

func (r *Relay) describeCardChanges() []string {
	own := ownAddress{authority: r.options.LocalAuthority()}
	stored := r.storedCard()

	var changes []string
	add := func(format string, args ...any) {
		if change := fmt.Sprintf(format, args...); !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	show := func(address string) string { return human.Line(withoutCredentials(address), 200) }

	isChanged := false
	for _, address := range stored.Addresses() {
		rewritten := r.routes.rewrite(address, own)
		if rewritten == address.Written() {
			const format = "%s at %s cannot be tapped, so calls to it go straight to the agent."
			add(format, human.Line(address.Title(), 100), show(rewritten))
			continue
		}

		isChanged = true
		add("%s is now %s.", show(address.Written()), show(rewritten))
	}

	for _, e := range r.routes.endpoints {
		isGRPC := func(other *endpoint) bool { return other.Binding == card.GRPC && other.Dialect() == e.Dialect() }
		if first := r.routes.choose(isGRPC, nil); e.Binding == card.GRPC && first.upstream != e.upstream {
			const format = "Calls for gRPC at %s go to %s, since the tap has one port."
			add(format, e.upstream.url.Host, first.upstream.url.Host)
		}
	}

	if isChanged && stored.IsSigned() {
		add("The card's signature no longer holds, so a caller that checks it will refuse the card.")
	}
	return changes
}
