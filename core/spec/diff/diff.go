// Package diff says what changed between two cards of an agent, and whether that breaks its callers.
// It compares what the cards mean, not how they are spelt, and does no I/O.
package diff

import (
	"fmt"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
)

// Change is one difference.
type Change struct {
	// Pointer is into the new card, or into the old one for what is gone.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
	// Breaking is also set if it could not be decided, which the message then says.
	Breaking bool   `json:"breaking"`
	Before   string `json:"before,omitempty"`
	After    string `json:"after,omitempty"`
}

const (
	breaking = true
	harmless = false
)

// maxShown is how many characters of a value a change holds.
const maxShown = 120

// maxListed bounds the work on a list whose entries must each be held against all of the other card's.
const maxListed = 100

// side is one card, with where its parts are in its document.
type side struct {
	*card.Card
	layout
	schemes map[string]card.Scheme
}

type comparison struct {
	before, after side
	changes       []Change
	// reported holds the pointers that have a change, which the comparison of the raw rest must not repeat.
	reported map[string]bool
	// schemaChanges spares comparing a shared schema again for each skill.
	schemaChanges map[schemaPair][]Change
}

// Cards lists the changes, the breaking ones first. It is empty only if the cards mean the same.
func Cards(before, after *card.Card) []Change {
	c := &comparison{before: sideOf(before), after: sideOf(after), reported: map[string]bool{}, schemaChanges: map[schemaPair][]Change{}}
	c.identity()
	c.interfaces()
	c.capabilities()
	c.extensions()
	c.security()
	c.defaultModes()
	c.skills()
	c.restOfCard()
	rank := map[bool]int{harmless: 1}
	slices.SortStableFunc(c.changes, func(a, b Change) int { return rank[a.Breaking] - rank[b.Breaking] })
	return c.changes
}

func sideOf(c *card.Card) side {
	s := side{c, layoutOf(c), map[string]card.Scheme{}}
	for _, scheme := range slices.Backward(c.Schemes) {
		s.schemes[scheme.Name] = scheme
	}
	return s
}

func (c *comparison) add(isBreaking bool, pointer, before, after, format string, args ...any) {
	message := human.Line(fmt.Sprintf(format, args...), 400)
	c.changes = append(c.changes, Change{pointer, message, isBreaking, human.Line(before, maxShown), human.Line(after, maxShown)})
	c.reported[pointer] = true
}

// text compares wording, which breaks no one.
func (c *comparison) text(what string, old, now place, before, after string) {
	switch {
	case before == after:
	case after == "":
		c.add(harmless, old.at, before, "", "%s is gone", what)
	case before == "":
		c.add(harmless, now.at, "", after, "%s is new", what)
	default:
		c.add(harmless, now.at, before, after, "%s changed", what)
	}
}

func (c *comparison) identity() {
	field := func(what, name, before, after string) {
		c.text(what, c.before.root.child(name), c.after.root.child(name), before, after)
	}
	field("The name", "name", c.before.Name, c.after.Name)
	field("The description", "description", c.before.Description, c.after.Description)
	field("The version", "version", c.before.Version, c.after.Version)
	field("The documentation's address", "documentationUrl", c.before.DocumentationURL, c.after.DocumentationURL)
}

// quoted keeps an agent's name for something short, and apart from our words.
func quoted(name string) string { return `"` + human.Line(name, 80) + `"` }

// lacking returns the entries of a list that another does not have.
func lacking[T comparable](list, other []T) []T {
	has := make(map[T]bool, len(other))
	for _, entry := range other {
		has[entry] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(entry T) bool { return has[entry] })
}

// Summary counts some changes in words.
func Summary(changes []Change) string {
	breaking := 0
	for _, change := range changes {
		if change.Breaking {
			breaking++
		}
	}

	switch {
	case len(changes) == 0:
		return "No change"
	case breaking == 0:
		return human.Count(len(changes), "change") + ", none breaking"
	}

	return human.Count(len(changes), "change") + ", " + human.Number(breaking) + " breaking"
}
