package agents

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
)

// isSameLocation compares two URLs or paths. An empty one matches nothing.
func isSameLocation(a, b string) bool {
	return a != "" && origin.WithoutLocalhost(a) == origin.WithoutLocalhost(b)
}

// isAt reports whether the agent's card comes from a reference, or was found at a URL.
func (r *Record) isAt(ref client.Ref, cardURL string) bool {
	if ref.Account != "" {
		return ref.Account == r.AccountID()
	}
	if ref.Alias != r.Ref.Alias {
		return false
	}
	if r.IsOfWorkspace() { // Its sign-in belongs to its address, so another address is another agent.
		cardURL = ""
	}

	return isSameLocation(r.Ref.File, ref.File) ||
		isSameLocation(r.Ref.URL, ref.URL) ||
		isSameLocation(r.ownCardURL(), cardURL)
}

// Match returns the saved agent that has the same reference, or whose card was found at the same URL.
func (r *Registry) Match(ref client.Ref, cardURL string) (Agent, bool) {
	return r.Find(func(a Agent) bool { return a.isAt(ref, cardURL) })
}

// Candidate is an agent that a catalog or a reply names.
type Candidate struct {
	Ref        client.Ref
	Identifier string
	Nickname   string
	// CardName is the name on the card, if that is given inline.
	CardName   string
	PublicOnly bool
}

// MatchCandidates returns the saved agent that matches each candidate, or a zero Agent where none does.
// It makes no network request, but may read cards from the store.
func (r *Registry) MatchCandidates(candidates []Candidate) []Agent {
	saved := r.List()
	byLocation := indexByLocation(saved)

	matches := make([]Agent, len(candidates))
	unmatchedNames := map[string]bool{}
	for i, c := range candidates {
		agent, listed := byLocation.find(Record{Ref: c.Ref, Identifier: c.Identifier, CardName: c.CardName})
		if listed {
			matches[i] = agent
		} else if c.Ref.Pasted != "" {
			unmatchedNames[c.CardName] = true
		}
	}

	// An inline card also matches a saved agent that has the very same card.
	byCard := r.indexByCard(saved, unmatchedNames)
	if len(byCard) == 0 {
		return matches
	}

	for i, c := range candidates {
		if matches[i].ID == "" && c.Ref.Pasted != "" {
			doc, _ := jsondoc.Parse(c.Ref.Pasted) // Importing it will report what is wrong.
			matches[i] = byCard[doc.String()]
		}
	}

	return matches
}

// indexByCard returns the agents that have one of some card names, by the JSON of their public cards.
func (r *Registry) indexByCard(agents []Agent, cardNames map[string]bool) map[string]Agent {
	byCard := map[string]Agent{}
	for _, agent := range agents {
		if !cardNames[agent.CardName] {
			continue
		}
		if public, err := r.PublicCard(agent); err == nil {
			byCard[public.Doc.String()] = agent
		}
	}
	return byCard
}

// locationIndex finds agents by where their cards come from, like Registry.Match but in constant time.
type locationIndex map[string]Agent

func indexByLocation(agents []Agent) locationIndex {
	index := make(locationIndex, 2*len(agents))
	for _, agent := range agents {
		index.add(agent)
	}
	return index
}

// add indexes an agent under those of its locations that no earlier agent has.
func (index locationIndex) add(agent Agent) {
	if agent.IsOfWorkspace() {
		return
	}

	for _, key := range locationKeys(agent.Record) {
		if _, taken := index[key]; !taken {
			index[key] = agent
		}
	}
}

func (index locationIndex) find(record Record) (Agent, bool) {
	for _, key := range locationKeys(record) {
		if agent, found := index[key]; found {
			return agent, true
		}
	}
	return Agent{}, false
}

func locationKeys(record Record) []string {
	var keys []string

	// The location of an inline card is its catalog entry. The key includes the card's name, because another
	// catalog may use the same identifier for another agent.
	if record.Ref.URL == "" && record.CardName != "" {
		keys = append(keys, record.CatalogIdentifier()+"\n"+record.CardName)
	}

	for _, location := range []string{record.Ref.URL, record.Ref.File, record.ownCardURL()} {
		if location != "" {
			keys = append(keys, origin.WithoutLocalhost(location))
		}
	}

	return keys
}
