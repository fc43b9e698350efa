package agents

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/spec/route"
)

// Field is a part of an agent that is searched.
type Field string

// The fields.
const (
	InName        Field = "name"
	InSkill       Field = "skill"
	InTag         Field = "tag"
	InDescription Field = "description"
)

// byWeight lists the fields, the most telling first.
var byWeight = []Field{InName, InSkill, InTag, InDescription}

// Hit is where a word was found.
type Hit struct {
	Field Field `json:"field"`
	// Text is the name or the tag. For a skill's id or description it is the skill's name.
	Text    string `json:"text"`
	SkillID string `json:"skillId,omitempty"`
}

// Match is an agent that has every word of a search.
type Match struct {
	Agent Agent
	// Hits has the most telling place of each word, without repeats.
	Hits []Hit

	weakness int
}

// Why words the hits, such as "skill Search hotels, tag travel".
func (m Match) Why() string {
	words := make([]string, len(m.Hits))
	for i, hit := range m.Hits {
		words[i] = string(hit.Field) + " " + hit.Text
		if hit.Field == InDescription {
			words[i] = "description of " + hit.Text
		}
	}
	return strings.Join(words, ", ")
}

type term struct {
	Hit
	folded string
}

// searchIndex holds the terms of each agent's skills, so that a card is read only once for each revision.
type searchIndex struct {
	mu    sync.Mutex
	terms map[cardRevision][]term
}

type cardRevision struct {
	agentID string
	number  int
}

// Search finds the agents that have all the words in their names, skills and tags, ignoring case and
// accents. The best come first, and no words find every agent. The first search reads every card.
func (r *Registry) Search(words string) (matches []Match) {
	wanted := strings.Fields(route.Fold(words))
	if len(wanted) == 0 {
		for _, agent := range r.List() {
			matches = append(matches, Match{Agent: agent})
		}
		return matches
	}

	r.index.mu.Lock()
	defer r.index.mu.Unlock()

	current := make(map[cardRevision][]term, len(r.index.terms))
	for _, agent := range r.List() {
		revision := cardRevision{agent.ID, agent.Revision}
		skills, known := r.index.terms[revision]
		if !known {
			skills = r.skillTerms(agent.Record)
		}

		current[revision] = skills
		if match, all := matchOf(agent, skills, wanted); all {
			matches = append(matches, match)
		}
	}

	r.index.terms = current
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.weakness, b.weakness) })
	return matches
}

// skillTerms does not use the agent's own loader, which would keep every card in memory.
func (r *Registry) skillTerms(record Record) []term {
	found, err := r.loader(record)()
	if err != nil {
		return nil // It can still be found by its name.
	}

	var names, tags, descriptions []term
	for _, skill := range found.Card.Skills {
		names = append(names, term{Hit{InSkill, skill.Name, skill.ID}, route.Fold(skill.Name + " " + skill.ID)})
		descriptions = append(descriptions, term{Hit{InDescription, skill.Name, skill.ID}, route.Fold(skill.Description)})
		for _, tag := range skill.Tags {
			tags = append(tags, term{Hit{InTag, tag, skill.ID}, route.Fold(tag)})
		}
	}

	return slices.Concat(names, tags, descriptions)
}

func matchOf(agent Agent, skills []term, words []string) (match Match, all bool) {
	names := []term{
		{Hit{Field: InName, Text: agent.Nickname}, route.Fold(agent.Nickname)},
		{Hit{Field: InName, Text: agent.CardName}, route.Fold(agent.CardName)},
	}

	for _, word := range words {
		hit, found := firstHit(word, names, skills)
		if !found {
			return match, false
		}

		match.weakness += slices.Index(byWeight, hit.Field)
		if !slices.Contains(match.Hits, hit) {
			match.Hits = append(match.Hits, hit)
		}
	}

	match.Agent = agent
	return match, true
}

func firstHit(word string, lists ...[]term) (Hit, bool) {
	for _, terms := range lists {
		for i := range terms {
			if strings.Contains(terms[i].folded, word) {
				return terms[i].Hit, true
			}
		}
	}
	return Hit{}, false
}
