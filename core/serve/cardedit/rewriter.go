package cardedit

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// rewriter rewrites one JSON object of a card. Each new field takes the position of the field that it came from,
// other fields stay as they are, and every difference is noted.
//
// A parameter named "from" is the JSON Pointer of the old field within the object, or "" if there is none.
type rewriter struct {
	card.Fields
	notes *noteList

	// kind and name identify the object in notes, such as "skill" and its id. Both are empty for the card.
	kind string
	name string

	// removals holds the pointers of the fields that were moved or dropped, as edits that delete them.
	removals map[string]*jsondoc.Value
	// insertions holds the new members, by the old key whose position they take. Those under "" go last.
	insertions map[string][]jsondoc.Member
	// reservedNames are the 1.0 fields that have been handled. An old field with a similar name must not remain.
	reservedNames []string
}

func newRewriter(fields card.Fields, notes *noteList, kind, name string) *rewriter {
	return &rewriter{
		Fields:     fields,
		notes:      notes,
		kind:       kind,
		name:       name,
		removals:   map[string]*jsondoc.Value{},
		insertions: map[string][]jsondoc.Member{},
	}
}

// child returns a rewriter for a nested object. A value that is not an object is treated as an empty one.
func (r *rewriter) child(value *jsondoc.Value, kind, name string) *rewriter {
	if value.Kind() != jsondoc.Object {
		value = jsondoc.NewObject()
	}
	return newRewriter(card.FieldsOf(value), r.notes, kind, name)
}

func (r *rewriter) note(format string, args ...any) {
	r.notes.add(note{kind: r.kind, text: fmt.Sprintf(format, args...)}, r.name)
}

// valueAt returns an old field, or nil if the pointer is "".
func (r *rewriter) valueAt(pointer string) *jsondoc.Value {
	if pointer == "" {
		return nil
	}
	return r.Object.At(pointer)
}

// remove removes a field, if it is there, without a note.
func (r *rewriter) remove(pointer string) {
	if pointer != "" {
		r.removals[pointer] = nil
	}
}

// drop removes a field, if it is there, and notes the reason.
func (r *rewriter) drop(pointer, reason string) {
	if pointer == "" {
		return
	}

	r.remove(pointer)
	r.note("%s was dropped: %s.", dottedPath(pointer), reason)
}

// insert adds a field at the position of an old one, or at the end, without a note.
func (r *rewriter) insert(name, at string, value *jsondoc.Value) {
	anchor := ""
	if at != "" {
		anchor = jsondoc.SplitPointer(at)[0]
	}

	r.insertions[anchor] = append(r.insertions[anchor], jsondoc.Pair(name, value))
	r.reservedNames = append(r.reservedNames, name)
}

// replace writes a field in place of an old one. It notes a change of name, but not a change of value.
func (r *rewriter) replace(name, from string, value *jsondoc.Value) {
	r.remove(from)
	if from != "" && from != "/"+name {
		r.note("%s is now %s.", dottedPath(from), name)
	}

	// The order of Equal's arguments matters: this way, a repeated key in old cannot make up for a missing one.
	if old := r.valueAt(from); old != nil && jsondoc.Equal(value, old) {
		value = old
	}
	r.insert(name, from, value)
}

// set is like replace, but also notes a change of value. A nil value omits the field.
func (r *rewriter) set(name, from string, value *jsondoc.Value) {
	if value == nil {
		r.omit(name, from)
		return
	}

	r.replace(name, from, value)

	old := r.valueAt(from)
	switch {
	case old == nil:
		r.note("%s was added.", name)
	case !jsondoc.Equal(old, value):
		r.note("%s was rewritten as 1.0 spells it.", name)
	}
}

// omit leaves a 1.0 field out of the new object, and drops the old field.
func (r *rewriter) omit(name, from string) {
	r.reservedNames = append(r.reservedNames, name)

	reason := "it is empty"
	if hasContent(r.valueAt(from)) {
		reason = "it cannot be read as 1.0 defines it"
	}
	r.drop(from, reason)
}

// guess fills in a field that 1.0 requires. The note calls the value by its description.
func (r *rewriter) guess(name, from string, value *jsondoc.Value, description string) {
	r.replace(name, from, value)
	r.note("%s is required, so it was guessed: %s.", name, description)
}

// build returns the new object.
func (r *rewriter) build() *jsondoc.Value {
	remaining := r.Object.Edit(r.removals)

	var members []jsondoc.Member
	for _, old := range r.Object.Members() {
		if isOverridden(r.Object, old) {
			r.note("%s was there twice; the last was kept.", human.Line(old.Key, 60))
			continue
		}

		if old.Key != "" {
			members = append(members, r.insertions[old.Key]...)
		}

		value := remaining.Get(old.Key)
		wasEmptied := value.Len() == 0 && old.Value.Len() > 0
		if value == nil || wasEmptied {
			continue
		}

		if r.isReserved(old.Key) {
			r.note("%s was dropped: it is null, or clashes with a field of 1.0.", human.Line(old.Key, 60))
			continue
		}
		members = append(members, jsondoc.Pair(old.Key, value))
	}

	members = append(members, r.insertions[""]...)
	return jsondoc.NewObject(members...)
}

// isReserved ignores case, because Go's JSON parser does.
func (r *rewriter) isReserved(key string) bool {
	camelKey := jsondoc.CamelCase(key)
	return slices.ContainsFunc(r.reservedNames, func(name string) bool { return strings.EqualFold(name, camelKey) })
}

// isOverridden reports whether a later member of an object has the same key.
func isOverridden(object *jsondoc.Value, member jsondoc.Member) bool {
	return object.Get(member.Key) != member.Value
}

func hasContent(value *jsondoc.Value) bool {
	return value.Len() > 0 || value.Str() != "" || value.Kind() == jsondoc.Number || value.Kind() == jsondoc.Bool
}

// dottedPath formats a pointer for a note, such as "agent.name".
func dottedPath(pointer string) string {
	return human.Line(strings.Join(jsondoc.SplitPointer(pointer), "."), 60)
}

// objectWith returns an object with one member.
func objectWith(key string, value *jsondoc.Value) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair(key, value))
}
