package card

import (
	"net/url"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
	"a2adesk/core/spec/protocol"
)

// SiteSocketPath is where a site agent usually has its WebSocket.
const SiteSocketPath = "/ws/agent-collaboration"

// Address is one place in a card that tells callers where to send.
type Address struct {
	// Interface has the URL as it is used, which may have been repaired.
	Interface
	// IsRoute is set for one of a site agent's routes, which its card may list besides its own address.
	IsRoute bool

	node node
}

// Written returns the address as the card has it.
func (a Address) Written() string { return a.node.Str() }

// Pointer locates the address in the card's document.
func (a Address) Pointer() string { return a.node.pointer }

// Addresses lists every address of an interface in the card. It includes those that Read passes over, such as the
// url beside the supportedInterfaces of 1.0, since an older client would use them.
func (c *Card) Addresses() []Address {
	r := newReader(&Card{Doc: c.Doc}, c.reader.source)
	r.readInterfaces()

	if r.isSite {
		r.findSiteRoutes(r.root)
	} else {
		r.readLegacyInterfaces(r.findString(r.scopes, "url"), r.impliedVersion())
	}

	var addresses []Address
	isListed := map[string]bool{}
	for _, address := range r.addresses {
		if !isListed[address.Pointer()] {
			addresses = append(addresses, address)
			isListed[address.Pointer()] = true
		}
	}

	return addresses
}

// findSiteRoutes adds the URLs of the site's tasks and of its WebSocket, wherever they are under a node.
func (r *reader) findSiteRoutes(n node) {
	for i := range n.Len() {
		r.findSiteRoutes(n.childAt(i))
	}

	text := n.Str()
	isRoute := strings.Contains(text, protocol.SiteTasksPath) ||
		strings.HasSuffix(text, "/a2a") ||
		strings.HasSuffix(text, SiteSocketPath)
	if !isRoute || len(r.card.Interfaces) == 0 {
		return
	}

	site := r.card.Interfaces[0]
	siteURL, siteErr := url.Parse(site.URL)
	routeURL, routeErr := url.Parse(text)
	if siteErr == nil && routeErr == nil && origin.Of(siteURL) == origin.Of(routeURL) {
		site.URL = text
		r.addresses = append(r.addresses, Address{Interface: site, IsRoute: true, node: n})
	}
}

// RewriteAddresses returns the card's text with each address replaced by what rewrite returns for it.
// Nothing else changes, not even white space.
func (c *Card) RewriteAddresses(rewrite func(Address) string) string {
	replacements := map[string]string{}
	for _, address := range c.Addresses() {
		if rewritten := rewrite(address); rewritten != address.Written() {
			replacements[address.Pointer()] = jsondoc.NewString(rewritten).String()
		}
	}

	return jsondoc.Splice(c.text, replacements)
}

// IsSigned reports whether the card has any signature, whether or not it holds.
func (c *Card) IsSigned() bool { return c.reader.root.child("signatures").Len() > 0 }
