package diff

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// direction is a skill's input or its output.
type direction struct {
	noun string
	// keys are where a skill may keep the schema in another notation. Under all but the first it may keep settings.
	keys     []string
	all      func(*card.Skill) []*card.Contract
	modes    func(*card.Skill) []string
	defaults func(*card.Card) []string
}

var (
	inputs = direction{
		"input",
		[]string{"inputSchema", "parameters", "schema", "input", "inputs"},
		func(s *card.Skill) []*card.Contract { return append([]*card.Contract{s.Input}, s.OtherInputs...) },
		func(s *card.Skill) []string { return s.InputModes },
		func(c *card.Card) []string { return c.InputModes },
	}
	outputs = direction{
		"output",
		[]string{"outputSchema", "output", "outputs", "returns"},
		func(s *card.Skill) []*card.Contract { return append([]*card.Contract{s.Output}, s.OtherOutputs...) },
		func(s *card.Skill) []string { return s.OutputModes },
		func(c *card.Card) []string { return c.OutputModes },
	}
)

func (d direction) isInput() bool { return d.noun == inputs.noun }

// of returns the schemas that a skill publishes, the main one first.
func (d direction) of(s *card.Skill) []*card.Contract {
	return slices.DeleteFunc(d.all(s), func(c *card.Contract) bool { return c == nil || c.Origin == card.Inferred })
}

// schemaPlace is where a schema is in a card. Only if it is verbatim do pointers into it lead anywhere.
type schemaPlace struct {
	at       string
	verbatim bool
}

// placeOf also has the comparison of the raw rest leave the schema out.
func (s side) placeOf(way direction, k skill, contract *card.Contract) schemaPlace {
	if at, found := s.schemaAt[contract.Doc]; found {
		return schemaPlace{at, true}
	}

	for i, key := range way.keys {
		written := k.entry.child(key).or(k.entry.child("metadata").child(key))
		if contract.Origin != card.Inline || written.Len() == 0 && written.Str() == "" {
			continue
		}

		if _, notation := schema.Convert(written.Value, i == 0); notation != schema.NotASchema {
			s.accounted[written.Value] = true
			return schemaPlace{at: written.at}
		}
	}

	return schemaPlace{at: k.entry.at}
}

// contracts pairs the schemas by their media types, and those that are left in order.
func (c *comparison) contracts(way direction, old, now skill) {
	before := way.of(old.Skill)
	after := way.of(now.Skill)
	for i := 0; i < len(before); i++ {
		if j := slices.IndexFunc(after, func(c *card.Contract) bool { return card.SameMode(c.MediaType, before[i].MediaType) }); j >= 0 {
			c.contract(way, old, now, before[i], after[j])
			before = slices.Delete(before, i, i+1)
			after = slices.Delete(after, j, j+1)
			i = i - 1
		}
	}

	for ; len(before) > 0 && len(after) > 0; before, after = before[1:], after[1:] {
		c.contract(way, old, now, before[0], after[0])
	}

	for _, gone := range before {
		c.add(!way.isInput(), c.before.placeOf(way, old, gone).at, gone.MediaType, "", "%s: the %s no longer has a schema%s", now.title(), way.noun, forType(gone))
	}

	for _, added := range after {
		// A schema for a new media type binds no one who sends another.
		binds := way.isInput() && (len(way.of(old.Skill)) == 0 || slices.Contains(old.InputModes, added.MediaType))
		c.add(binds, c.after.placeOf(way, now, added).at, "", added.MediaType, "%s: the %s now has a schema%s", now.title(), way.noun, forType(added))
	}
}

func forType(contract *card.Contract) string {
	if contract.MediaType == "" {
		return ""
	}
	return " for " + contract.MediaType
}

type schemaPair struct {
	before, after *card.Contract
	isInput       bool
}

func (c *comparison) contract(way direction, old, now skill, before, after *card.Contract) {
	pair := schemaPair{before, after, way.isInput()}
	was := c.before.placeOf(way, old, before)
	is := c.after.placeOf(way, now, after)
	changes, known := c.schemaChanges[pair]
	if !known {
		changes = schemaComparison{way, was, is}.changes(before, after)
		c.schemaChanges[pair] = changes
	}

	for _, change := range changes {
		c.add(change.Breaking, change.Pointer, change.Before, change.After, "%s: %s", now.title(), change.Message)
	}
}

// isSame reports whether two schemas are plainly one, which spares loading them.
func isSame(before, after *card.Contract) bool {
	if before.Doc != nil && after.Doc != nil {
		return jsondoc.Equal(before.Doc, after.Doc)
	}
	return before.Remote == after.Remote || before.Remote != nil && after.Remote != nil && *before.Remote == *after.Remote
}
