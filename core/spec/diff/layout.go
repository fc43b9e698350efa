package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// place is a value in a card with its pointer. If there is no value, the pointer is to what lacks it.
type place struct {
	*jsondoc.Value
	at string
}

// child finds the first of some members, in either case style. Null counts as absent.
func (p place) child(names ...string) place {
	for _, name := range names {
		if value := p.Get(name); value.Kind() > jsondoc.Null {
			return place{value, jsondoc.Child(p.at, name)}
		}

		for _, m := range p.Members() {
			if strings.Contains(m.Key, "_") && m.Value.Kind() > jsondoc.Null && jsondoc.CamelCase(m.Key) == name {
				return place{m.Value, jsondoc.Child(p.at, m.Key)}
			}
		}
	}

	return place{nil, p.at}
}

// entries returns a list's items or an object's members.
func (p place) entries() (all []place) {
	for i, item := range p.Items() {
		all = append(all, place{item, jsondoc.Item(p.at, i)})
	}

	for _, m := range p.Members() {
		all = append(all, place{m.Value, jsondoc.Child(p.at, m.Key)})
	}
	return all
}

// or returns another place if this one has no value.
func (p place) or(other place) place {
	if p.Value == nil && other.Value != nil {
		return other
	}
	return p
}

// layout is where the model's parts are in the document, which the model does not say.
type layout struct {
	doc, root place
	// skills go with the model's one by one. They have no values if the list was not found.
	skills []place
	// schemaAt locates the schemas that the card holds as they are used.
	schemaAt map[*jsondoc.Value]string
	// accounted holds the values that are compared through the model, wherever they turn up.
	accounted map[*jsondoc.Value]bool
}

func layoutOf(c *card.Card) layout {
	l := layout{doc: place{Value: c.Doc}, schemaAt: map[*jsondoc.Value]string{}, accounted: map[*jsondoc.Value]bool{}}
	l.root = l.doc
	if i := slices.IndexFunc(c.Doc.Members(), func(m jsondoc.Member) bool { return card.Resemblance(m.Value) != card.NoCard }); i >= 0 {
		if key := c.Doc.Members()[i].Key; card.Resemblance(c.Doc.With(key, nil)) == card.NoCard {
			l.root = l.doc.child(key)
			l.accounted[l.root.Value] = true
		}
	}

	list := skillList(l.root, c.Skills)
	l.accounted[list.Value] = true
	for l.skills = skillEntries(list); len(l.skills) < len(c.Skills); {
		l.skills = append(l.skills, place{nil, l.root.at})
	}

	wanted := map[*jsondoc.Value]bool{}
	for i := range c.Skills {
		for _, contract := range slices.Concat(inputs.of(&c.Skills[i]), outputs.of(&c.Skills[i])) {
			wanted[contract.Doc] = true
		}
	}

	l.findSchemas(l.doc, wanted)
	return l
}

func skillEntries(list place) []place {
	return slices.DeleteFunc(list.entries(), func(entry place) bool { return entry.Kind() != jsondoc.Object && entry.Str() == "" })
}

// skillList finds the list that the skills were read from, which cards keep under many names.
func skillList(root place, skills []card.Skill) place {
	if len(skills) == 0 {
		return place{}
	}

	namesFirst := func(p place) bool {
		text := strings.TrimSpace(p.Text())
		return p.Len() == 0 && (text == skills[0].ID || text == skills[0].Name)
	}

	if own := root.child("skills"); len(skillEntries(own)) == len(skills) {
		return own
	}

	level := root.entries()
	for range 3 {
		var below []place
		for _, list := range level {
			if entries := skillEntries(list); len(entries) == len(skills) && (list.Get(skills[0].ID) != nil ||
				list.Kind() == jsondoc.Array && namesFirst(entries[0]) || slices.ContainsFunc(entries[0].entries(), namesFirst)) {
				return list
			}

			if list.Kind() == jsondoc.Object {
				below = append(below, list.entries()...)
			}
		}

		level = below
	}

	return place{}
}

func (l *layout) findSchemas(p place, wanted map[*jsondoc.Value]bool) {
	if wanted[p.Value] {
		l.schemaAt[p.Value], l.accounted[p.Value] = p.at, true
		return
	}

	if len(l.schemaAt) < len(wanted) {
		for _, entry := range p.entries() {
			l.findSchemas(entry, wanted)
		}
	}
}
