// Package client finds an agent's card and exchanges frames with the agent.
package client

import (
	"cmp"
	"net/url"
	"slices"

	"a2adesk/core/card"
	"a2adesk/core/fault"
	"a2adesk/core/human"
	"a2adesk/core/protocol"
	"a2adesk/core/wire"
)

// Client talks to agents.
type Client struct {
	// HTTP reaches the addresses that the user gives, and the endpoints in their cards.
	HTTP *wire.Client
	// Public reaches the schemas that cards name.
	Public *wire.Client
}

// New returns a client that gives the program's version in its requests.
func New(version string) *Client {
	userAgent := "a2adesk/" + version
	return &Client{wire.New(userAgent), wire.NewPublic(userAgent)}
}

// Close drops idle connections.
func (c *Client) Close() {
	c.HTTP.Close()
	c.Public.Close()
}

// Target is where and how messages go. Runs store it as JSON.
type Target struct {
	card.Interface
	Extensions []string `json:"extensions,omitempty"`
}

// Preference is the user's say in the target. Each empty field is left to the card.
type Preference struct {
	Endpoint string       `json:"endpoint,omitempty"`
	Binding  card.Binding `json:"binding,omitempty"`
	Version  string       `json:"version,omitempty"`
}

// Speaks reports whether messages can be sent to an interface.
func Speaks(i card.Interface) bool {
	return i.Binding == card.JSONRPC && (i.Dialect() == protocol.V10 || i.Dialect() == protocol.V03)
}

// Choose picks the card's first interface that fits the preference and can be spoken.
func Choose(c *card.Card, want Preference) (Target, error) {
	target := Target{Extensions: c.Understood()}
	usable := slices.DeleteFunc(slices.Clone(c.Interfaces), func(i card.Interface) bool {
		return !Speaks(i) || want.Binding != "" && i.Binding != want.Binding
	})
	exact := slices.IndexFunc(usable, func(i card.Interface) bool { return i.Dialect() == protocol.DialectOf(want.Version) })
	switch {
	case len(usable) > 0:
		target.Interface = usable[max(exact, 0)]
	// The user may know better than the card, and many a card that looks like 0.1 is of an agent that speaks 0.2.
	case len(c.Interfaces) > 0 && (want.Endpoint != "" || want.Version != "" || c.Interfaces[0].Binding == card.JSONRPC):
		target.Interface = c.Interfaces[0]
		target.Binding = card.JSONRPC
	case want.Endpoint != "":
		target.Binding = card.JSONRPC
	default:
		return target, noInterface(c)
	}
	target.Binding = cmp.Or(want.Binding, target.Binding)
	if want.Version != "" && exact < 0 || !Speaks(target.Interface) {
		target.Version = cmp.Or(string(protocol.DialectOf(want.Version)), string(protocol.V03))
	}
	address, err := ParseURL(cmp.Or(want.Endpoint, target.URL))
	if err != nil {
		return target, err
	}
	if target.URL = address.String(); !Speaks(target.Interface) {
		return target, fault.New(fault.Usage, "%s is not supported. %s", target.Title(), spoken)
	}
	return target, nil
}

const spoken = "This version speaks JSON-RPC, in A2A 1.0 and 0.3."

func noInterface(c *card.Card) error {
	if len(c.Interfaces) == 0 {
		return fault.New(fault.CardInvalid, "The card gives no address to send to").WithHint("Set the endpoint yourself.")
	}
	var titles []string
	for _, i := range c.Interfaces {
		titles = append(titles, i.Title())
	}
	return fault.New(fault.CardInvalid, "The card only offers %s", human.Or(slices.Compact(titles))).
		WithHint(spoken + " If the agent does too, set the endpoint yourself.")
}

// AtCardOrigin returns the target's address moved to the origin that served the card, or "" if it is there already.
func (t Target) AtCardOrigin(cardURL string) string {
	address, err := url.Parse(t.URL)
	origin, originErr := url.Parse(cardURL)
	if err != nil || originErr != nil || origin.Host == "" || origin.Host == address.Host && origin.Scheme == address.Scheme {
		return ""
	}
	return card.AtOrigin(address, t.Binding, origin).String()
}
