// Package agents is the user's list of saved agents, each with its last card.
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
	Nickname string `json:"nickname,omitempty"`
	// Ref is where the card comes from. It is zero if the card was pasted.
	Ref client.Ref `json:"ref"`
	// Demo is the name of the built-in agent that this is, if it is one.
	Demo       string            `json:"demo,omitempty"`
	Preference client.Preference `json:"preference,omitzero"`
	// Identifier is its identifier in the catalog that it came from, if any.
	Identifier string `json:"identifier,omitempty"`
	// PublicOnly is set if its address came from a public catalog. It must then never lead to a private address.
	PublicOnly bool `json:"publicOnly,omitempty"`
	// Attached holds the user's own schemas, by skill id.
	Attached map[string]Schemas `json:"attached,omitempty"`
	Fetched  time.Time          `json:"fetched"`
	// VersionCount counts the stored versions of its card.
	VersionCount int `json:"versions,omitempty"`
	// Changed is when the card last changed. It is cleared once the user has looked at the change.
	Changed time.Time `json:"changed,omitzero"`

	// These come from the card, so that a long list can be shown without reading every card.
	CardName string `json:"cardName"`
	CardURL  string `json:"cardUrl,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	// HasOtherCard is set if the card names no endpoint at the agent's address, and so may be another agent's.
	HasOtherCard bool `json:"hasOtherCard,omitempty"`
}

// ownCardURL returns the URL of the agent's card, if that identifies the agent.
func (r *Record) ownCardURL() string {
	if r.HasOtherCard {
		return ""
	}
	return r.CardURL
}

// isPasted reports whether the card was given whole, and so cannot be fetched again.
func (r *Record) isPasted() bool { return r.Ref == client.Ref{} }

// IsOfWorkspace reports whether the record only holds the card and the settings of an agent that a workspace names.
// There is one for each environment in which the user has called that agent.
func (r *Record) IsOfWorkspace() bool { return r.Ref.Alias.Name != "" }

// AccountID returns the account that holds the agent's credentials.
func (r *Record) AccountID() string {
	if r.isPasted() {
		return "saved:" + r.ID
	}
	return r.Ref.AccountID()
}

// CatalogIdentifier returns the agent's identifier in a catalog. It never changes.
func (r *Record) CatalogIdentifier() string { return cmp.Or(r.Identifier, r.UniqueIdentifier()) }

// UniqueIdentifier returns a catalog identifier that no other saved agent has.
func (r *Record) UniqueIdentifier() string { return "urn:uuid:" + r.ID }

// Schemas are a skill's input and output schemas.
type Schemas struct {
	Input  *jsondoc.Value `json:"input,omitempty"`
	Output *jsondoc.Value `json:"output,omitempty"`
}

// WithAttachedSchemas returns a card in which the user's own schemas replace those of its skills.
func (r *Record) WithAttachedSchemas(found client.Found) client.Found {
	if found.Card == nil || len(r.Attached) == 0 {
		return found
	}

	amended := *found.Card
	amended.Skills = slices.Clone(amended.Skills)
	for i := range amended.Skills {
		skill := &amended.Skills[i]
		attached := r.Attached[skill.ID]
		skill.Input = overrideSchema(skill.Input, attached.Input)
		skill.Output = overrideSchema(skill.Output, attached.Output)
	}

	found.Card = &amended
	return found
}

// overrideSchema returns a contract with the attached schema and the original's media type. Either may be nil.
func overrideSchema(original *card.Contract, attached *jsondoc.Value) *card.Contract {
	if attached == nil {
		return original
	}

	contract := card.NewContract(attached, card.Attached)
	if original != nil {
		contract.MediaType = original.MediaType
	}
	return contract
}

// Reachability says whether an agent answered the last request for its card.
type Reachability uint8

const (
	// NotChecked is the state until the card is fetched. A card from a file or pasted text stays in it.
	NotChecked Reachability = iota
	// Reachable means that the card was fetched.
	Reachable
	// Offline means that nothing answered.
	Offline
	// Faulty means that something answered, but not with a card.
	Faulty
)

// Agent is the state of a saved agent at one moment.
type Agent struct {
	Record
	Reachability Reachability
	// Checking is set while a refresh is in progress.
	Checking bool
	// Fault is why the last refresh failed, if it did.
	Fault *fault.Fault
	// ExtendedFault is why the extended card could not be fetched, if it was requested.
	ExtendedFault *fault.Fault
	// Revision changes when the card or its attached schemas do.
	Revision int

	loadCard func() (client.Found, error)
}

// Name returns the agent's nickname, or else the name on its card.
func (a Agent) Name() string { return cmp.Or(a.Nickname, a.CardName) }

// Card returns the last card with the user's schemas attached. The first call reads the store.
func (a Agent) Card() (client.Found, error) { return a.loadCard() }

// adopt returns a card that was fetched by its URL, or by another address, as if the agent's own address had led to it.
func (a Agent) adopt(found client.Found) client.Found {
	discovery := found.Source.Discovery
	if discovery.GivenURL == a.Ref.URL {
		return found
	}

	discovery.GivenURL = a.Ref.URL
	if a.loadCard != nil {
		previous, _ := a.Card() // A card that cannot be read had no redirect.
		discovery.RedirectedFrom = cmp.Or(previous.Source.Discovery.RedirectedFrom, discovery.RedirectedFrom)
	}

	return found.WithDiscovery(discovery)
}
