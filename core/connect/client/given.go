package client

// This file keeps calls to the agent at the address that the user gave. One host may serve many agents, and
// the card that discovery finds there may be that of any of them.

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// OtherAgent is the fault of a card that may not belong to the address that was given. Its cause is a *Mismatch.
const OtherAgent fault.Code = "A2ADESK_ERR_OTHER_AGENT"

// Mismatch is a card that has no endpoint at the address that was given. Only the user can say which they meant.
type Mismatch struct {
	// Address is the agent's address as it was given, without any card's path.
	Address string
	// CardURL is where the card was found, and Name is the name on it.
	CardURL string
	Name    string
	// Interface is the one that the card prefers.
	Interface card.Interface
}

func (m *Mismatch) Error() string { return m.Fault().Message }

// Fault returns the refusal to call either address.
func (m *Mismatch) Fault() *fault.Fault {
	const format = "The card that was found for %s may be another agent's: it is that of %s, at %s"

	return fault.New(OtherAgent, format, maskURL(m.Address), human.Line(m.Name, 100), maskURL(m.Interface.URL)).
		WithHint("Nothing was sent. If you mean that agent, give its card's own URL: " + maskURL(m.CardURL)).
		WithCause(m)
}

func maskURL(text string) string { return secret.Mask(nil).URL(text) }

// FindMismatch returns nil if a card is that of the address that was given, or if none was given. A bare host
// and a card's own URL take any card. Any other address needs an endpoint at or under its path, unless the card
// was found under it and names only other hosts.
func FindMismatch(c *card.Card) *Mismatch {
	wanted := wantedPath(c)
	if wanted == "" || len(c.Interfaces) == 0 {
		return nil
	}

	named, elsewhere := groupInterfaces(c, wanted)
	wasFoundUnder := card.IsUnder(agentPath(askedURL(c)), wanted)
	if len(named) > 0 || (wasFoundUnder && len(elsewhere) == 0) {
		return nil
	}

	return &Mismatch{
		Address:   card.BaseURL(givenURL(c)).String(),
		CardURL:   c.URL,
		Name:      c.Name,
		Interface: c.Interfaces[max(slices.IndexFunc(c.Interfaces, Supports), 0)],
	}
}

// wantedPath returns the path by which the user named one agent of a host, or "" if they did not.
func wantedPath(c *card.Card) string {
	given := givenURL(c)
	if given == nil || isCardsOwnURL(c, given) {
		return ""
	}

	return agentPath(card.BaseURL(given))
}

// groupInterfaces returns the interfaces that a path names, and those that are elsewhere on the same host.
// The rest are on other hosts, or are gRPC's, whose addresses have no path to compare.
func groupInterfaces(c *card.Card, wanted string) (named, elsewhere []card.Interface) {
	for _, offered := range c.Interfaces {
		endpoint, err := ParseEndpoint(offered.URL, offered.Binding)

		switch {
		case err != nil || offered.Binding == card.GRPC:
		case isAt(offered, endpoint, wanted):
			named = append(named, offered)
		case isSameHost(endpoint, givenURL(c)) || isSameHost(endpoint, parseOrEmpty(c.URL)):
			elsewhere = append(elsewhere, offered)
		}
	}

	return named, elsewhere
}

// orderedInterfaces returns a card's interfaces in the order to try them. If the given address names some, those
// elsewhere on its host come last, and only if they add a binding or a version.
func orderedInterfaces(c *card.Card) []card.Interface {
	wanted := wantedPath(c)
	if wanted == "" {
		return c.Interfaces
	}

	named, elsewhere := groupInterfaces(c, wanted)
	ordered := slices.DeleteFunc(slices.Clone(c.Interfaces), func(offered card.Interface) bool {
		return slices.Contains(elsewhere, offered)
	})

	for _, offered := range elsewhere {
		isTwin := func(other card.Interface) bool { return other.Title() == offered.Title() }
		if !slices.ContainsFunc(named, isTwin) {
			ordered = append(ordered, offered)
		}
	}

	return ordered
}

// isAt reports whether an interface is the one that a path names. The host may differ, as it does behind a proxy.
func isAt(offered card.Interface, endpoint *url.URL, wanted string) bool {
	own := agentPath(endpoint)

	switch {
	case card.IsUnder(own, wanted):
		return true
	case offered.Binding == card.Site: // Its card speaks for every page of the site.
		return card.IsUnder(wanted, agentPath(parseOrEmpty(SiteRoot(endpoint.String()))))
	case offered.Binding == card.REST && offered.Tenant != "":
		return wanted == own+"/"+offered.Tenant
	default:
		return false
	}
}

// messageRoute matches the end of a REST route that takes messages, which some platforms show as the endpoint.
var messageRoute = regexp.MustCompile(`(/v1)?/message:(send|stream)$`)

// agentPath returns the part of an address's path that tells agents apart. It is empty for the root.
func agentPath(address *url.URL) string {
	cleaned := strings.TrimSuffix(path.Clean("/"+address.Path), "/")
	cleaned = messageRoute.ReplaceAllString(cleaned, "")

	return engineProject.ReplaceAllString(cleaned, "$1")
}

// givenURL returns the address that the user gave for a card, or nil if the card was not fetched.
func givenURL(c *card.Card) *url.URL {
	if c.Discovery.GivenURL == "" {
		return nil
	}

	return parseOrEmpty(c.Discovery.GivenURL)
}

// askedURL returns the URL that was asked for a card, before any redirect.
func askedURL(c *card.Card) *url.URL { return parseOrEmpty(cmp.Or(c.Discovery.RedirectedFrom, c.URL)) }

func isCardsOwnURL(c *card.Card, given *url.URL) bool {
	return given.Path == askedURL(c).Path || given.Path == parseOrEmpty(c.URL).Path
}

func parseOrEmpty(text string) *url.URL {
	address, err := url.Parse(text)
	if err != nil {
		return new(url.URL)
	}

	return address
}

// isSameHost compares hosts and ports, and takes all the names of this machine for one.
func isSameHost(a, b *url.URL) bool {
	if origin.IsLoopback(a.Hostname()) && origin.IsLoopback(b.Hostname()) {
		return a.Port() == b.Port()
	}

	return strings.EqualFold(a.Host, b.Host) || origin.Of(a) == origin.Of(b)
}
