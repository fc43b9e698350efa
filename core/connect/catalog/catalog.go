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

// Listing is a catalog with those nested in it, flattened in order.
type Listing struct {
	// Name is that of the catalog's host, if it gives one.
	Name string
	// Source is the URL or the file that it was read from, or "pasted JSON".
	Source string
	Items  []Item
}

// Item is an entry of a listing. A nested catalog is an item only if it is skipped.
type Item struct {
	Identifier string
	// Name is never empty.
	Name string
	// DisplayName is the entry's own name, if it has one.
	DisplayName string
	// CardName is the name in an inline card.
	CardName    string
	Description string
	Tags        []string
	// Path names the nested catalogs that contain it, outermost first.
	Path []string

	// Ref is the agent's card, unless the item is skipped. It holds no credentials.
	Ref client.Ref
	// PublicOnly is set if a public host chose Ref, which must then not lead to a private address.
	PublicOnly bool
	// Skipped is empty for an agent that can be added.
	Skipped Reason
	// Note is a sentence that says why it is skipped, or what was left out of it.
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
func (l Listing) Agents() []Item {
	var agents []Item
	for _, item := range l.Items {
		if item.Skipped == "" {
			agents = append(agents, item)
		}
	}

	return agents
}

// rejection is why an item is skipped, with the sentence that explains it.
type rejection struct {
	reason Reason
	note   string
}

func reject(reason Reason, note string) *rejection {
	return &rejection{reason: reason, note: note}
}

func (i *Item) skip(r *rejection) {
	i.Ref = client.Ref{}
	i.Skipped = r.reason
	i.Note = r.note
}
