package cardedit

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// notes gathers what was done. The same thing done to many skills is said once.
type notes struct {
	order  []note
	places map[note][]string
}

type note struct{ kind, text string }

// maxNotes keeps a card with ten thousand odd skills readable.
const maxNotes = 100

func (n *notes) lines() (lines []string) {
	for _, said := range n.order[:min(len(n.order), maxNotes)] {
		switch places := n.places[said]; {
		case said.kind == "":
			lines = append(lines, said.text)
		case len(places) == 1:
			lines = append(lines, strings.TrimSpace("In the "+said.kind+" "+human.Line(places[0], 60))+": "+said.text)
		default:
			lines = append(lines, "In "+human.Count(len(places), said.kind)+": "+said.text)
		}
	}

	if rest := len(n.order) - maxNotes; rest > 0 {
		lines = append(lines, "And "+human.Count(rest, "more change")+".")
	}

	return lines
}

// object rewrites one object of a card. Each field goes where the one that it came from stood, the
// rest stays as it is, and every difference is noted.
type object struct {
	card.Fields
	notes *notes
	// kind and name say which object it is, such as "skill" and its id. Both are empty for the card.
	kind, name string
	// taken holds the pointers of what has been moved or dropped, as edits that remove them.
	taken map[string]*jsondoc.Value
	// placed holds the new members, by the old key at which they go. Those under "" go last.
	placed  map[string][]jsondoc.Member
	written []string
}

func (n *notes) rewrite(fields card.Fields, kind, name string) *object {
	return &object{Fields: fields, notes: n, kind: kind, name: name, taken: map[string]*jsondoc.Value{}, placed: map[string][]jsondoc.Member{}}
}

func (o *object) inner(v *jsondoc.Value, kind, name string) *object {
	if v.Kind() != jsondoc.Object {
		v = jsondoc.NewObject()
	}
	return o.notes.rewrite(card.FieldsOf(v), kind, name)
}

func (o *object) note(format string, args ...any) {
	said := note{o.kind, fmt.Sprintf(format, args...)}
	if o.notes.places[said] == nil {
		o.notes.order = append(o.notes.order, said)
	}
	o.notes.places[said] = append(o.notes.places[said], o.name)
}

// at returns nil for "", which stands for a field that is not there.
func (o *object) at(pointer string) *jsondoc.Value {
	if pointer == "" {
		return nil
	}
	return o.Object.At(pointer)
}

func shown(pointer string) string { return human.Line(strings.Join(jsondoc.Keys(pointer), "."), 60) }

// take removes a field with no note.
func (o *object) take(pointer string) {
	if pointer != "" {
		o.taken[pointer] = nil
	}
}

// drop removes a field, if it is there.
func (o *object) drop(pointer, why string) {
	o.take(pointer)
	if pointer != "" {
		o.note("%s was dropped: %s.", shown(pointer), why)
	}
}

// put writes a field in place of another, and notes only a change of name.
func (o *object) put(name, from string, value *jsondoc.Value) {
	anchor := ""
	o.take(from)
	if from != "" {
		anchor = jsondoc.Keys(from)[0]
		if from != "/"+name {
			o.note("%s is now %s.", shown(from), name)
		}
	}

	if old := o.at(from); old != nil && jsondoc.Equal(value, old) { // In this order, a repeated key cannot stand in for a missing one.
		value = old
	}

	o.placed[anchor], o.written = append(o.placed[anchor], jsondoc.Pair(name, value)), append(o.written, name)
}

// set is put that also notes a change of value. Nil drops the field.
func (o *object) set(name, from string, value *jsondoc.Value) {
	old := o.at(from)
	if value == nil {
		o.written = append(o.written, name)
		if old.Len() > 0 || old.Str() != "" || old.Kind() == jsondoc.Number || old.Kind() == jsondoc.Bool {
			o.drop(from, "it cannot be read as 1.0 defines it")
		} else {
			o.drop(from, "it is empty")
		}
		return
	}

	o.put(name, from, value)
	if old == nil {
		o.note("%s was added.", name)
	} else if !jsondoc.Equal(old, value) {
		o.note("%s was rewritten as 1.0 spells it.", name)
	}
}

// guess fills in a field that 1.0 requires. What words the value.
func (o *object) guess(name, from string, value *jsondoc.Value, what string) {
	o.put(name, from, value)
	o.note("%s is required, so it was guessed: %s.", name, what)
}

// done returns the new object.
func (o *object) done() *jsondoc.Value {
	rest := o.Object.Edit(o.taken)
	var members []jsondoc.Member
	for _, m := range o.Object.Members() {
		if o.Object.Get(m.Key) != m.Value {
			o.note("%s was there twice; the last was kept.", human.Line(m.Key, 60))
			continue
		}

		if m.Key != "" {
			members = append(members, o.placed[m.Key]...)
		}

		switch left := rest.Get(m.Key); {
		case left == nil, left.Len() == 0 && m.Value.Len() > 0: // All that it held has moved.
		case slices.ContainsFunc(o.written, func(name string) bool { return strings.EqualFold(name, jsondoc.CamelCase(m.Key)) }): // Go's parser ignores case.
			o.note("%s was dropped: it is null, or clashes with a field of 1.0.", human.Line(m.Key, 60))
		default:
			members = append(members, jsondoc.Pair(m.Key, left))
		}
	}

	return jsondoc.NewObject(append(members, o.placed[""]...)...)
}
