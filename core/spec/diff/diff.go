// Package diff says what changed between two cards of an agent, and whether that breaks its callers.
// It compares what the cards mean, not how they are spelt, and does no I/O.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// Change is one difference between two cards.
type Change struct {
	// Pointer is into the new card, or into the old one for what is gone.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
	// Breaking is set unless the change is known to break no caller.
	Breaking bool `json:"breaking"`
	// Undecided is set, with Breaking, if it is not known to break one either. The message says why.
	Undecided bool   `json:"undecided,omitempty"`
	Before    string `json:"before,omitempty"`
	After     string `json:"after,omitempty"`
}

const (
	maxMessageLength = 400
	// maxValueLength bounds the characters of a change's Before and After.
	maxValueLength = 120
	// maxListed bounds a list in which each entry must be compared with all of the other card's.
	maxListed = 100
)

// side is one of the two cards.
type side struct {
	*card.Card
	layout
	schemes map[string]card.Scheme
}

func newSide(c *card.Card) side {
	schemes := map[string]card.Scheme{}
	for _, scheme := range slices.Backward(c.Schemes) { // The first of a repeated name wins.
		schemes[scheme.Name] = scheme
	}
	return side{Card: c, layout: newLayout(c), schemes: schemes}
}

type comparison struct {
	before  side
	after   side
	changes []Change
	// reported holds the pointers that have a change, so that the comparison of unmodelled fields skips them.
	reported map[string]bool
	// schemaChanges caches the comparison of schemas, which several skills may share.
	schemaChanges map[contractPair][]Change
}

// Cards lists the changes between two cards, the breaking ones first. The list is empty only if the
// cards mean the same.
func Cards(before, after *card.Card) []Change {
	c := &comparison{
		before:        newSide(before),
		after:         newSide(after),
		reported:      map[string]bool{},
		schemaChanges: map[contractPair][]Change{},
	}

	c.compareIdentity()
	c.compareInterfaces()
	c.compareCapabilities()
	c.compareExtensions()
	c.compareSecurity()
	c.compareDefaultModes()
	c.compareSkills()
	c.compareUnmodelledCardFields()

	slices.SortStableFunc(c.changes, gravestFirst)
	return c.changes
}

// gravestFirst is a comparison for sorting: breaking changes, then undecided ones, then the rest.
func gravestFirst(a, b Change) int {
	return cmp.Or(trueFirst(a.Breaking, b.Breaking), trueFirst(!a.Undecided, !b.Undecided))
}

// trueFirst is a comparison for sorting, in which true comes before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// add records a change, with a message made from the format and its arguments.
func (c *comparison) add(change Change, format string, args ...any) {
	change.Message = human.Line(fmt.Sprintf(format, args...), maxMessageLength)
	change.Before = human.Line(change.Before, maxValueLength)
	change.After = human.Line(change.After, maxValueLength)

	c.changes = append(c.changes, change)
	c.reported[change.Pointer] = true
}

// breaking starts a change that breaks callers.
func breaking(pointer, before, after string) Change {
	return Change{Pointer: pointer, Breaking: true, Before: before, After: after}
}

func undecidedMessage(subject, reason string) string {
	return "it cannot be decided whether the change to " + subject + " breaks callers, since " + reason
}

// compatible starts a change that breaks no caller.
func compatible(pointer, before, after string) Change {
	return Change{Pointer: pointer, Before: before, After: after}
}

// giveUpOnLongList reports an undecided change, and returns true, if a list differs and may have more entries
// than a card's model holds. The model's entries could then hide a change, or seem to be one.
func (c *comparison) giveUpOnLongList(subject, entries string, before, after node) bool {
	if max(before.Len(), after.Len()) < maxListed || jsondoc.Equal(before.Value, after.Value) {
		return false
	}

	change := Change{Pointer: after.or(before).pointer, Breaking: true, Undecided: true}
	reason := "only the first " + human.Number(maxListed) + " are read"
	c.add(change, "%s: %s", subject, undecidedMessage(entries, reason))

	return true
}

// compareText reports a change of text, which breaks no caller. The subject starts the message.
func (c *comparison) compareText(subject string, oldNode, newNode node, before, after string) {
	if before == after {
		return
	}

	switch {
	case after == "":
		c.add(compatible(oldNode.pointer, before, ""), "%s is gone", subject)
	case before == "":
		c.add(compatible(newNode.pointer, "", after), "%s is new", subject)
	default:
		c.add(compatible(newNode.pointer, before, after), "%s changed", subject)
	}
}

func (c *comparison) compareIdentity() {
	compareField := func(subject, key, before, after string) {
		c.compareText(subject, c.before.root.child(key), c.after.root.child(key), before, after)
	}

	compareField("The name", "name", c.before.Name, c.after.Name)
	compareField("The description", "description", c.before.Description, c.after.Description)
	compareField("The version", "version", c.before.Version, c.after.Version)
	compareField("The documentation's address", "documentationUrl", c.before.DocumentationURL, c.after.DocumentationURL)
}

// quoted shortens a name that comes from a card, and sets it apart from the message around it.
func quoted(name string) string { return `"` + human.Line(name, 80) + `"` }

// subtract returns the entries of a list that another does not have.
func subtract[T comparable](list, other []T) []T {
	inOther := make(map[T]bool, len(other))
	for _, entry := range other {
		inOther[entry] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(entry T) bool { return inOther[entry] })
}

// truncate returns at most the first maxListed entries of a list.
func truncate[T any](list []T) []T { return list[:min(len(list), maxListed)] }

// Summary counts some changes in words, such as "3 changes, 1 breaking".
func Summary(changes []Change) string {
	if len(changes) == 0 {
		return "No change"
	}

	var breakingCount, undecidedCount int
	for _, change := range changes {
		if change.Undecided {
			undecidedCount++
		} else if change.Breaking {
			breakingCount++
		}
	}

	summary := human.Count(len(changes), "change")
	if breakingCount == 0 && undecidedCount == 0 {
		return summary + ", none breaking"
	}

	if breakingCount > 0 {
		summary += ", " + human.Number(breakingCount) + " breaking"
	}
	if undecidedCount > 0 {
		summary += ", " + human.Number(undecidedCount) + " undecided"
	}
	return summary
}
