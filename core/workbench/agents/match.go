package agents

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// Candidate is an agent that a catalog or a reply names.
type Candidate struct {
	Ref                  client.Ref
	Identifier, Nickname string
	// CardName is the name in a card that is given whole.
	CardName   string
	PublicOnly bool
}

// places finds agents by where their cards are, as Match does for one, in a time that does not grow with the list.
type places map[string]Agent

func placesOf(agents []Agent) places {
	known := make(places, 2*len(agents))
	for _, agent := range agents {
		known.add(agent)
	}
	return known
}

func (p places) add(agent Agent) {
	for _, key := range placeKeys(agent.Record) {
		if _, taken := p[key]; !taken {
			p[key] = agent
		}
	}
}

func (p places) find(record Record) (Agent, bool) {
	for _, key := range placeKeys(record) {
		if agent, found := p[key]; found {
			return agent, true
		}
	}
	return Agent{}, false
}

// placeKeys takes the place of an inline card to be its entry. The name goes with the identifier, which
// another catalog may use for another agent.
func placeKeys(record Record) (keys []string) {
	if record.Ref.URL == "" && record.CardName != "" {
		keys = append(keys, record.CatalogIdentifier()+"\n"+record.CardName)
	}

	for _, place := range []string{record.Ref.URL, record.Ref.File, record.CardURL} {
		if place != "" {
			keys = append(keys, sameMachine.Replace(place))
		}
	}
	return keys
}

// CatalogIdentifier is what to call the agent in a catalog. It never changes.
func (r *Record) CatalogIdentifier() string { return cmp.Or(r.Identifier, r.OwnIdentifier()) }

// OwnIdentifier is an identifier that no other saved agent has.
func (r *Record) OwnIdentifier() string { return "urn:uuid:" + r.ID }

// Listed returns the saved agent that each candidate is, or one with no ID. It contacts no one, and may read cards.
func (r *Registry) Listed(candidates []Candidate) []Agent {
	saved := r.List()
	known := placesOf(saved)
	listed := make([]Agent, len(candidates))
	unplaced := map[string]bool{}
	for i, c := range candidates {
		var found bool
		listed[i], found = known.find(Record{Ref: c.Ref, Identifier: c.Identifier, CardName: c.CardName})
		if !found && c.Ref.Pasted != "" {
			unplaced[c.CardName] = true
		}
	}

	byCard := map[string]Agent{}
	for _, agent := range saved {
		if !unplaced[agent.CardName] {
			continue
		}
		if public, err := r.PublicCard(agent); err == nil {
			byCard[public.Doc.String()] = agent
		}
	}

	for i, c := range candidates {
		if listed[i].ID == "" && c.Ref.Pasted != "" && len(byCard) > 0 {
			doc, _ := jsondoc.Parse(c.Ref.Pasted) // Adding it will say what is wrong.
			listed[i] = byCard[doc.String()]
		}
	}

	return listed
}

// PublicCard reads the card that anyone gets from an agent, without the user's schemas, and does not keep it in memory.
func (r *Registry) PublicCard(agent Agent) (*card.Card, error) {
	source, _, err := r.cards.Load(agent.ID)
	if err != nil {
		return nil, err
	}
	return card.Read(card.Source{Data: source.Data, URL: source.URL})
}
