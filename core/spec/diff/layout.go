package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// layout says where in a card's JSON the contents of its model, card.Card, came from.
type layout struct {
	doc node
	// root is the card itself, which is inside doc if doc is a wrapper.
	root node
	// skillNodes has an entry for each of the model's skills. They have no values if the list was not found.
	skillNodes []node
	// schemaPointers locates the schemas that are used exactly as the card writes them.
	schemaPointers map[*jsondoc.Value]string
	// modelled holds the values that are compared through the model, and so are skipped as raw JSON.
	modelled map[*jsondoc.Value]bool
}

func newLayout(c *card.Card) layout {
	doc := node{Value: c.Doc}
	l := layout{
		doc:            doc,
		root:           doc,
		schemaPointers: map[*jsondoc.Value]string{},
		modelled:       map[*jsondoc.Value]bool{},
	}

	if key, isWrapped := wrapperKey(c.Doc); isWrapped {
		l.root = doc.child(key)
		l.modelled[l.root.Value] = true
	}

	list := findSkillList(l.root, c.Skills)
	l.modelled[list.Value] = true
	l.skillNodes = skillEntries(list)
	for len(l.skillNodes) < len(c.Skills) {
		l.skillNodes = append(l.skillNodes, node{pointer: l.root.pointer})
	}

	schemas := map[*jsondoc.Value]bool{}
	for i := range c.Skills {
		skill := &c.Skills[i]
		for _, contract := range slices.Concat(input.published(skill), output.published(skill)) {
			schemas[contract.Doc] = true
		}
	}
	l.locateSchemas(doc, schemas)

	return l
}

// wrapperKey returns the key under which a document wraps its card, as in {"agentCard": …}.
func wrapperKey(doc *jsondoc.Value) (key string, isWrapped bool) {
	for _, m := range doc.Members() {
		if card.Detect(m.Value) != card.NotACard {
			rest := doc.With(m.Key, nil)
			return m.Key, card.Detect(rest) == card.NotACard
		}
	}
	return "", false
}

// skillEntries returns the entries of a list or map that could be skills: objects and non-empty strings.
func skillEntries(list node) []node {
	return slices.DeleteFunc(list.entries(), func(entry node) bool {
		return entry.Kind() != jsondoc.Object && entry.Str() == ""
	})
}

const maxSkillListDepth = 3

// findSkillList finds the list that the skills were read from. Cards keep it under many names.
func findSkillList(root node, skills []card.Skill) node {
	if len(skills) == 0 {
		return node{}
	}
	if standard := root.child("skills"); len(skillEntries(standard)) == len(skills) {
		return standard
	}

	level := root.entries()
	for range maxSkillListDepth {
		var nextLevel []node
		for _, candidate := range level {
			if listsSkills(candidate, skills) {
				return candidate
			}
			if candidate.Kind() == jsondoc.Object {
				nextLevel = append(nextLevel, candidate.entries()...)
			}
		}

		level = nextLevel
	}

	return node{}
}

// listsSkills reports whether a list or map has an entry for each skill, and names the first skill.
func listsSkills(list node, skills []card.Skill) bool {
	entries := skillEntries(list)
	if len(entries) != len(skills) {
		return false
	}

	first := &skills[0]
	namesFirst := func(n node) bool {
		text := strings.TrimSpace(n.Text())
		return n.Len() == 0 && (text == first.ID || text == first.Name)
	}

	if list.Get(first.ID) != nil {
		return true
	}
	if list.Kind() == jsondoc.Array && namesFirst(entries[0]) {
		return true
	}
	return slices.ContainsFunc(entries[0].entries(), namesFirst)
}

// locateSchemas searches under a node for some schemas, and records their pointers.
func (l *layout) locateSchemas(n node, schemas map[*jsondoc.Value]bool) {
	if schemas[n.Value] {
		l.schemaPointers[n.Value] = n.pointer
		l.modelled[n.Value] = true
		return
	}
	if len(l.schemaPointers) >= len(schemas) {
		return
	}

	for _, entry := range n.entries() {
		l.locateSchemas(entry, schemas)
	}
}
