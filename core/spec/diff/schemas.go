package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/compare"
)

// schemaComparison describes the changes to one schema. Its messages name no skill, since several may share it.
type schemaComparison struct {
	dir         direction
	oldLocation schemaLocation
	newLocation schemaLocation
}

// subject names the whole input or output in a message.
func (s schemaComparison) subject() string { return "the " + string(s.dir) }

func (s schemaComparison) changes(before, after *card.Contract) []Change {
	if areIdentical(before, after) {
		return nil
	}

	oldSchema, oldErr := before.Schema()
	newSchema, newErr := after.Schema()
	if oldSchema == nil || newSchema == nil {
		message := undecidedMessage(s.subject()+" schema", unavailableReason(newErr, oldErr))
		return []Change{{Pointer: s.newLocation.pointer, Message: message, Breaking: true, Undecided: true}}
	}

	if s.dir == input {
		oldSchema = oldSchema.ForInput()
		newSchema = newSchema.ForInput()
	}

	notes := s.noteChanges(oldSchema.AsWritten(), newSchema.AsWritten())
	changes := slices.Concat(s.constraintChanges(oldSchema, newSchema), notes)
	if len(changes) == 0 {
		message := s.subject() + " schema is written differently, but allows the same"
		return []Change{{Pointer: s.newLocation.pointer, Message: message}}
	}

	return changes
}

// unavailableReason says why one of two schemas is missing, given the errors from loading them.
func unavailableReason(errs ...error) string {
	for _, err := range errs {
		if err != nil {
			return "one of the two cannot be used: " + err.Error()
		}
	}
	return "one of the two has not been fetched"
}

// constraintChanges describes what the new schema no longer allows, which breaks an input, and what
// it newly allows, which breaks an output.
func (s schemaComparison) constraintChanges(before, after *schema.Schema) []Change {
	type candidate struct {
		Change
		topic string
	}

	var candidates []candidate
	narrowings := compare.Schemas(before, after)

	collect := func(diffs []compare.Difference, narrowed bool) {
		// That a field is new or gone says more than whether it is required, so it goes first.
		slices.SortStableFunc(diffs, func(a, b compare.Difference) int {
			return trueFirst(a.Kind == compare.FieldUnnamed, b.Kind == compare.FieldUnnamed)
		})

		for _, diff := range diffs {
			change := s.describe(diff, narrowed)
			if s.dir == input && !narrowed {
				change = markIfRenamed(change, diff, narrowings)
			}
			candidates = append(candidates, candidate{Change: change, topic: topicOf(diff, change)})
		}
	}

	collect(narrowings, true)
	collect(compare.Schemas(after, before), false)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return gravestFirst(a.Change, b.Change) })

	var changes []Change
	seen := map[string]bool{}
	for _, c := range candidates {
		if !seen[c.topic] {
			changes = append(changes, c.Change)
			seen[c.topic] = true
		}
	}

	return changes
}

// markIfRenamed makes the loss of an input field breaking if a new field may have taken its place. Callers' values
// still pass under the old name, and so are ignored without a word.
func markIfRenamed(change Change, lost compare.Difference, narrowings []compare.Difference) Change {
	if lost.Kind != compare.FieldUnnamed {
		return change
	}

	var names []string
	for _, added := range narrowings {
		if added.Kind == compare.FieldUnnamed && added.Path() == lost.Path() {
			names = append(names, quoted(added.Detail))
		}
	}

	if len(names) > 0 {
		change.Breaking = true
		change.Message += ", which may now be " + human.JoinOr(names[:min(len(names), maxNewNames)]) +
			"; callers' values for it are ignored"
	}

	return change
}

// maxNewNames is how many new fields are named as what an old one may have become.
const maxNewNames = 3

// topicOf returns a key that is the same for one change as seen from either schema.
func topicOf(diff compare.Difference, change Change) string {
	switch diff.Kind {
	case compare.FieldAllowed, compare.FieldRequired, compare.FieldUnnamed:
		return diff.Path() + "\x00" + diff.Detail
	case compare.Constrained, compare.Undecided:
		if diff.Source.Text != "" && diff.Target.Text != "" {
			keyword := path.Base(diff.Target.Pointer)
			return diff.Path() + "\x00" + keyword + change.Before + "\x00" + change.After
		}
	}

	return change.Message
}

// messageFormats take a difference's subject and its detail.
var messageFormats = map[compare.Kind]struct {
	narrowed string
	widened  string
}{
	compare.ValuesAllowed: {"%s no longer allows %s", "%s now allows %s"},
	compare.Constrained:   {"%s must now %s", "%s need no longer %s"},
	compare.FieldAllowed:  {"%s no longer allows the field %s", "%s now allows the field %s"},
	compare.FieldRequired: {"%s now requires %s", "%s no longer requires %s"},
	compare.FieldUnnamed:  {"%s has the new field %s", "%s no longer has the field %s"},
}

// describe turns a difference into a change. Narrowed is set if the difference's source is the old schema.
func (s schemaComparison) describe(diff compare.Difference, narrowed bool) Change {
	oldClause := diff.Source
	newClause := diff.Target
	format := messageFormats[diff.Kind].narrowed
	if !narrowed {
		oldClause, newClause = newClause, oldClause
		format = messageFormats[diff.Kind].widened
	}

	change := Change{
		Pointer:  s.newLocation.resolve(newClause.Pointer),
		Breaking: s.isBreaking(diff, narrowed),
		Before:   oldClause.Text,
		After:    newClause.Text,
	}
	if newClause.Text == "" && oldClause.Text != "" {
		change.Pointer = s.oldLocation.resolve(oldClause.Pointer)
	}

	subject := s.subject()
	if field := diff.Path(); field != "" {
		subject = quoted(field) + " in " + subject
	}

	switch diff.Kind {
	case compare.Undecided:
		if change.Breaking {
			change.Message = undecidedMessage(subject, diff.Detail)
			change.Undecided = true
		} else {
			change.Message = "the rules for " + subject + " changed"
		}
	case compare.FieldAllowed, compare.FieldRequired, compare.FieldUnnamed:
		change.Message = fmt.Sprintf(format, subject, quoted(diff.Detail))
	default:
		change.Message = fmt.Sprintf(format, subject, diff.Detail)
	}

	return change
}

func (s schemaComparison) isBreaking(diff compare.Difference, narrowed bool) bool {
	if s.dir == output {
		return !narrowed // Even an optional field that is gone breaks a caller who reads it.
	}
	return narrowed && diff.Kind != compare.FieldUnnamed // No caller sends a new optional field yet.
}

// noteChanges lists the changes to titles, defaults and the like, in the subschemas that both schemas have.
func (s schemaComparison) noteChanges(before, after *schema.Schema) []Change {
	oldNotes := sharedNotes(before, after)
	newNotes := sharedNotes(after, before)

	var changes []Change
	add := func(location schemaLocation, pointer, verb string) {
		changes = append(changes, Change{
			Pointer: location.resolve(pointer),
			Message: s.noteSubject(pointer) + " " + verb,
			Before:  oldNotes.Get(pointer).Text(),
			After:   newNotes.Get(pointer).Text(),
		})
	}

	for _, note := range newNotes.Members() {
		if old := oldNotes.Get(note.Key); old == nil {
			add(s.newLocation, note.Key, "is new")
		} else if !jsondoc.Equal(old, note.Value) {
			add(s.newLocation, note.Key, "changed")
		}
	}

	for _, note := range oldNotes.Members() {
		if newNotes.Get(note.Key) == nil {
			add(s.oldLocation, note.Key, "is gone")
		}
	}

	return truncate(changes)
}

// noteSubject names the note at a pointer, such as `"title" of "room.bed" in the input`.
func (s schemaComparison) noteSubject(pointer string) string {
	keys := jsondoc.SplitPointer(pointer)
	keyword := keys[len(keys)-1]
	if len(keys) == 1 {
		return quoted(keyword) + " of " + s.subject()
	}

	var names []string
	for _, key := range keys[:len(keys)-1] {
		if key != "properties" && key != "$defs" && key != "definitions" {
			names = append(names, key)
		}
	}

	return quoted(keyword) + " of " + quoted(strings.Join(names, ".")) + " in " + s.subject()
}

// sharedNotes returns, as an object keyed by pointer, the notes of the subschemas that another schema has too.
func sharedNotes(own, other *schema.Schema) *jsondoc.Value {
	var notes []jsondoc.Member
	for _, note := range own.Notes() {
		subschema := note.Pointer[:strings.LastIndexByte(note.Pointer, '/')]
		if other.Has(subschema) {
			notes = append(notes, jsondoc.Pair(note.Pointer, note.Value))
		}
	}
	return jsondoc.NewObject(notes...)
}
