package diff

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// direction is a skill's input or its output. Its value is the word used in messages.
type direction string

const (
	input  direction = "input"
	output direction = "output"
)

// schemaKeys returns the keys under which a skill may have a schema in another notation. All but the
// first may hold mere settings instead.
func (d direction) schemaKeys() []string {
	if d == input {
		return []string{"inputSchema", "parameters", "schema", "input", "inputs"}
	}
	return []string{"outputSchema", "output", "outputs", "returns"}
}

func (d direction) modes(s *card.Skill) []string {
	if d == input {
		return s.InputModes
	}
	return s.OutputModes
}

func (d direction) defaultModes(c *card.Card) []string {
	if d == input {
		return c.InputModes
	}
	return c.OutputModes
}

// published returns the contracts that a skill publishes, the main one first. Inferred ones are left out.
func (d direction) published(s *card.Skill) []*card.Contract {
	var contracts []*card.Contract
	if d == input {
		contracts = append([]*card.Contract{s.Input}, s.OtherInputs...)
	} else {
		contracts = append([]*card.Contract{s.Output}, s.OtherOutputs...)
	}

	return slices.DeleteFunc(contracts, func(c *card.Contract) bool {
		return c == nil || c.Origin == card.Inferred
	})
}

// schemaLocation is where a schema is in a card.
type schemaLocation struct {
	pointer string
	// verbatim is set if the card holds the schema exactly as it is used, and not in another notation.
	verbatim bool
}

// resolve turns a pointer into the schema into a pointer into the card, as far as that is possible.
func (l schemaLocation) resolve(pointer string) string {
	if l.verbatim {
		return l.pointer + pointer
	}
	return l.pointer
}

// locateSchema finds a contract's schema in the card, and marks it as modelled.
func (s side) locateSchema(dir direction, sk skill, contract *card.Contract) schemaLocation {
	if pointer, found := s.schemaPointers[contract.Doc]; found {
		return schemaLocation{pointer: pointer, verbatim: true}
	}
	if contract.Origin != card.Inline {
		return schemaLocation{pointer: sk.entry.pointer}
	}

	metadata := sk.entry.child("metadata")
	for i, key := range dir.schemaKeys() {
		written := sk.entry.child(key).or(metadata.child(key))
		if written.Len() == 0 && written.Str() == "" {
			continue
		}

		certain := i == 0
		if _, notation := schema.Convert(written.Value, certain); notation != schema.NotASchema {
			s.modelled[written.Value] = true
			return schemaLocation{pointer: written.pointer}
		}
	}

	return schemaLocation{pointer: sk.entry.pointer}
}

// contractPair is a contract of the old card and its counterpart in the new one.
type contractPair struct {
	dir    direction
	before *card.Contract
	after  *card.Contract
}

// pairContracts pairs contracts by media type, and then those that are left in order.
func pairContracts(dir direction, before, after *card.Skill) (pairs []contractPair, removed, added []*card.Contract) {
	added = dir.published(after)
	for _, old := range dir.published(before) {
		i := slices.IndexFunc(added, func(c *card.Contract) bool { return card.SameMode(c.MediaType, old.MediaType) })
		if i < 0 {
			removed = append(removed, old)
			continue
		}

		pairs = append(pairs, contractPair{dir: dir, before: old, after: added[i]})
		added = slices.Delete(added, i, i+1)
	}

	for len(removed) > 0 && len(added) > 0 {
		pairs = append(pairs, contractPair{dir: dir, before: removed[0], after: added[0]})
		removed = removed[1:]
		added = added[1:]
	}

	return pairs, removed, added
}

func (c *comparison) compareContracts(dir direction, before, after skill) {
	pairs, removed, added := pairContracts(dir, before.Skill, after.Skill)
	for _, pair := range pairs {
		c.compareContract(pair, before, after)
	}

	for _, contract := range removed {
		change := Change{
			Pointer:  c.before.locateSchema(dir, before, contract).pointer,
			Breaking: dir == output,
			Before:   contract.MediaType,
		}
		c.add(change, "%s: the %s no longer has a schema%s", after.title(), dir, forMediaType(contract))
	}

	for _, contract := range added {
		// A schema for a new media type does not affect callers who send another type.
		hadSchema := len(dir.published(before.Skill)) > 0
		affectsCallers := !hadSchema || slices.Contains(before.InputModes, contract.MediaType)

		change := Change{
			Pointer:  c.after.locateSchema(dir, after, contract).pointer,
			Breaking: dir == input && affectsCallers,
			After:    contract.MediaType,
		}
		c.add(change, "%s: the %s now has a schema%s", after.title(), dir, forMediaType(contract))
	}
}

func forMediaType(contract *card.Contract) string {
	if contract.MediaType == "" {
		return ""
	}
	return " for " + contract.MediaType
}

func (c *comparison) compareContract(pair contractPair, before, after skill) {
	schemas := schemaComparison{
		dir:         pair.dir,
		oldLocation: c.before.locateSchema(pair.dir, before, pair.before),
		newLocation: c.after.locateSchema(pair.dir, after, pair.after),
	}

	changes, cached := c.schemaChanges[pair]
	if !cached {
		changes = schemas.changes(pair.before, pair.after)
		c.schemaChanges[pair] = changes
	}

	for _, change := range changes {
		c.add(change, "%s: %s", after.title(), change.Message)
	}
}

// areIdentical reports whether two contracts plainly have the same schema, so that neither need be loaded.
func areIdentical(before, after *card.Contract) bool {
	if before.Doc != nil && after.Doc != nil {
		return jsondoc.Equal(before.Doc, after.Doc)
	}
	if before.Remote != nil && after.Remote != nil {
		return *before.Remote == *after.Remote
	}
	return before.Remote == nil && after.Remote == nil
}
