package agents

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/spec/route"
)

// SearchField is a part of an agent that is searched.
type SearchField string

// The fields that are searched.
const (
	InName        SearchField = "name"
	InSkill       SearchField = "skill"
	InTag         SearchField = "tag"
	InDescription SearchField = "description"
)

// fieldsByRelevance lists the fields, the most relevant first.
var fieldsByRelevance = []SearchField{InName, InSkill, InTag, InDescription}

// Hit is where a word was found.
type Hit struct {
	Field SearchField `json:"field"`
	// Text is the name or the tag. For a skill's id or description it is the skill's name.
	Text    string `json:"text"`
	SkillID string `json:"skillId,omitempty"`
}

func (h Hit) describe() string {
	if h.Field == InDescription {
		return "description of " + h.Text
	}
	return string(h.Field) + " " + h.Text
}

// SearchResult is an agent that has every word of a search.
type SearchResult struct {
	Agent Agent
	// Hits has the most relevant hit for each word, without repeats.
	Hits []Hit

	// rank is lower for a better match.
	rank int
}

// DescribeHits describes the hits, as in "skill Search hotels, tag travel".
func (m SearchResult) DescribeHits() string {
	descriptions := make([]string, len(m.Hits))
	for i, hit := range m.Hits {
		descriptions[i] = hit.describe()
	}
	return strings.Join(descriptions, ", ")
}

// term is a text to search in, with the hit to report if a word is in it.
type term struct {
	hit Hit
	// normalized is the text without case or accents.
	normalized string
}

func newTerm(text string, hit Hit) term {
	return term{hit: hit, normalized: route.Fold(text)}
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

// Search finds the agents that have all the words of a query in their names, skills and tags, ignoring case
// and accents. The best come first. An empty query finds every agent. The first search reads every card.
func (r *Registry) Search(query string) []SearchResult {
	var matches []SearchResult

	words := strings.Fields(route.Fold(query))
	if len(words) == 0 {
		for _, agent := range r.Saved() {
			matches = append(matches, SearchResult{Agent: agent})
		}
		return matches
	}

	r.index.mu.Lock()
	defer r.index.mu.Unlock()

	// The index is rebuilt from its current entries, which drops removed agents and old revisions.
	current := make(map[cardRevision][]term, len(r.index.terms))
	for _, agent := range r.Saved() {
		revision := cardRevision{agentID: agent.ID, number: agent.Revision}

		skillTerms, isIndexed := r.index.terms[revision]
		if !isIndexed {
			skillTerms = r.readSkillTerms(agent.Record)
		}
		current[revision] = skillTerms

		if match, ok := matchWords(agent, skillTerms, words); ok {
			matches = append(matches, match)
		}
	}
	r.index.terms = current

	slices.SortStableFunc(matches, func(a, b SearchResult) int { return cmp.Compare(a.rank, b.rank) })
	return matches
}

// readSkillTerms returns the terms of an agent's skills, the most relevant first.
func (r *Registry) readSkillTerms(record Record) []term {
	found, err := r.buckets.readCard(record) // Agent.Card would keep every card in memory.
	if err != nil {
		return nil // The agent can still be found by its name.
	}

	var names, tags, descriptions []term
	for _, skill := range found.Card.Skills {
		nameHit := Hit{Field: InSkill, Text: skill.Name, SkillID: skill.ID}
		names = append(names, newTerm(skill.Name+" "+skill.ID, nameHit))

		descriptionHit := Hit{Field: InDescription, Text: skill.Name, SkillID: skill.ID}
		descriptions = append(descriptions, newTerm(skill.Description, descriptionHit))

		for _, tag := range skill.Tags {
			tags = append(tags, newTerm(tag, Hit{Field: InTag, Text: tag, SkillID: skill.ID}))
		}
	}

	return slices.Concat(names, tags, descriptions)
}

// matchWords returns false unless every word is in the agent's names or in its skills' terms.
func matchWords(agent Agent, skillTerms []term, words []string) (SearchResult, bool) {
	nameTerms := []term{
		newTerm(agent.Nickname, Hit{Field: InName, Text: agent.Nickname}),
		newTerm(agent.CardName, Hit{Field: InName, Text: agent.CardName}),
	}

	var match SearchResult
	for _, word := range words {
		hit, found := firstHit(word, nameTerms, skillTerms)
		if !found {
			return SearchResult{}, false
		}

		match.rank += slices.Index(fieldsByRelevance, hit.Field)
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
			if strings.Contains(terms[i].normalized, word) {
				return terms[i].hit, true
			}
		}
	}
	return Hit{}, false
}
