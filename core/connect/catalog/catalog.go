// Package catalog reads and writes AI Catalogs, the lists in which agents are shared, and finds the
// agents that a reply refers to.
package catalog

import "a2adesk/core/connect/client"

// The names that the format defines.
const (
	WellKnown   = "/.well-known/ai-catalog.json"
	CatalogType = "application/ai-catalog+json"
	CardType    = "application/a2a-agent-card+json"
)

// Listing is a catalog with those nested in it, laid flat in their order.
type Listing struct {
	// Name is that of the catalog's host, if it gives one.
	Name string
	// Source is the URL or the file that it was read from, or "pasted JSON".
	Source string
	Items  []Item
}

// Item is an entry. A nested catalog is one only if it is skipped.
type Item struct {
	Identifier string
	// Name is never empty. DisplayName is the entry's own, if it has one, and CardName that of an inline card.
	Name, DisplayName, CardName string
	Description                 string
	Tags                        []string
	// Path names the nested catalogs that it lies in, outermost first.
	Path []string

	// Ref is the agent's card, unless the item is skipped. It holds no credentials.
	Ref client.Ref
	// PublicOnly is set if a public host chose Ref, which must then not lead to a private address.
	PublicOnly bool
	// Skipped is empty for an agent that can be added.
	Skipped Reason
	// Note is a sentence on why it is skipped, or on what was left out of it.
	Note string
}

// Reason is why an item cannot be added.
type Reason string

// The reasons.
const (
	OtherType   Reason = "other-type"
	Invalid     Reason = "invalid"
	NotHTTP     Reason = "not-http"
	Private     Reason = "private-address"
	Repeated    Reason = "repeated"
	Superseded  Reason = "older-version"
	Loop        Reason = "loop"
	TooDeep     Reason = "too-deep"
	TooMany     Reason = "too-many"
	Unreachable Reason = "unreachable"
)

// Agents returns the items that can be added.
func (l Listing) Agents() (items []Item) {
	for _, item := range l.Items {
		if item.Skipped == "" {
			items = append(items, item)
		}
	}
	return items
}

// skip is a reason with its sentence.
type skip struct {
	reason Reason
	note   string
}

func (i Item) skipped(why *skip) Item {
	i.Ref = client.Ref{}
	i.Skipped = why.reason
	i.Note = why.note
	return i
}
