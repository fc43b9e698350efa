// Package agents is the user's list of agents, each with its last card.
package agents

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// Record is what is stored about an agent, besides its card.
type Record struct {
	ID string `json:"id"`
	// Nickname is the name that the user gave, if any.
	Nickname string     `json:"nickname,omitempty"`
	Ref      client.Ref `json:"ref"`
	// Demo is the name of the built-in agent that this is, if it is one.
	Demo       string            `json:"demo,omitempty"`
	Preference client.Preference `json:"preference,omitzero"`
	// Identifier is what its catalog called it, if it came from one.
	Identifier string `json:"identifier,omitempty"`
	// PublicOnly is set if a public catalog chose its address, which must then never lead to a private one.
	PublicOnly bool `json:"publicOnly,omitempty"`
	// Attached holds the user's own schemas, by skill.
	Attached map[string]Schemas `json:"attached,omitempty"`
	Fetched  time.Time          `json:"fetched"`
	// Versions counts its distinct cards. Changed is when the last came, until the user has looked at what changed.
	Versions int       `json:"versions,omitempty"`
	Changed  time.Time `json:"changed,omitzero"`

	// These come from the card, so that a long list can be shown without reading every card.
	CardName string `json:"cardName"`
	CardURL  string `json:"cardUrl,omitempty"`
	Protocol string `json:"protocol,omitempty"`
}

// Home names the agent for its credentials.
func (r *Record) Home() string {
	if r.Ref == (client.Ref{}) {
		return "saved:" + r.ID
	}
	return r.Ref.Home()
}

// Schemas are a skill's input and output schemas.
type Schemas struct {
	Input  *jsondoc.Value `json:"input,omitempty"`
	Output *jsondoc.Value `json:"output,omitempty"`
}

// Reach says whether an agent answered when its card was last asked for.
type Reach uint8

// The states of reach. A card from a file or pasted text is never checked.
const (
	NotChecked Reach = iota
	Reachable
	Offline
	// Faulty means that something answered, but not with a card.
	Faulty
)

// Agent is how a saved agent stands at one moment.
type Agent struct {
	Record
	Reach    Reach
	Checking bool
	// Fault is why the last refresh failed, if it did.
	Fault *fault.Fault
	// ExtendedFault is why the extended card could not be had, if it was asked for.
	ExtendedFault *fault.Fault
	// Revision changes when the card or its attached schemas do.
	Revision int

	load func() (client.Found, error)
}

// Name is what to call the agent.
func (a Agent) Name() string { return cmp.Or(a.Nickname, a.CardName) }

// Card returns the last card with the user's schemas attached. The first call reads the store.
func (a Agent) Card() (client.Found, error) { return a.load() }

// WithAttached returns a card with the user's own schemas in place of its skills'.
func (r *Record) WithAttached(found client.Found) client.Found {
	attached := r.Attached
	if found.Card == nil || len(attached) == 0 {
		return found
	}

	amended := *found.Card
	amended.Skills = slices.Clone(amended.Skills)
	for i := range amended.Skills {
		skill := &amended.Skills[i]
		skill.Input = replace(skill.Input, attached[skill.ID].Input)
		skill.Output = replace(skill.Output, attached[skill.ID].Output)
	}

	found.Card = &amended
	return found
}

func replace(contract *card.Contract, doc *jsondoc.Value) *card.Contract {
	if doc == nil {
		return contract
	}

	own := card.NewContract(doc, card.Attached)
	if contract != nil {
		own.MediaType = contract.MediaType
	}
	return own
}
