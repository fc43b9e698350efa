package diff

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/compare"
)

// schemaComparison words the changes to one schema, without the name of a skill.
type schemaComparison struct {
	way     direction
	was, is schemaPlace
}

func (p schemaPlace) pointer(inside string) string {
	if p.verbatim {
		return p.at + inside
	}
	return p.at
}

func (s schemaComparison) changes(before, after *card.Contract) []Change {
	if isSame(before, after) {
		return nil
	}

	old, oldErr := before.Schema()
	now, err := after.Schema()
	if old == nil || now == nil {
		why := "one of the two has not been fetched"
		if err = cmp.Or(err, oldErr); err != nil {
			why = "one of the two cannot be used: " + err.Error()
		}
		return []Change{{Pointer: s.is.at, Breaking: true, Message: undecided("the "+s.way.noun+" schema", why)}}
	}

	changes := slices.Concat(s.gapChanges(compare.Schemas(old, now), compare.Schemas(now, old)), s.noteChanges(old, now))
	if len(changes) == 0 {
		return []Change{{Pointer: s.is.at, Message: "the " + s.way.noun + " schema is written differently, but allows the same"}}
	}

	return changes
}

func undecided(what, why string) string {
	return "it cannot be decided whether the change to " + what + " breaks callers, since " + why
}

// gapChanges words what is no longer allowed and what newly is. The first breaks an input, and the second an output.
func (s schemaComparison) gapChanges(lost, gained []compare.Difference) []Change {
	type worded struct {
		Change
		// topic is shared by the changes that say the same thing from the two sides.
		topic string
	}

	var all []worded
	// That a field is new or gone says more than whether it is required.
	rank := map[compare.Kind]int{compare.FieldUnnamed: -1}
	namedFirst := func(a, b compare.Difference) int { return rank[a.Kind] - rank[b.Kind] }
	for i, gaps := range [][]compare.Difference{lost, gained} {
		for _, gap := range slices.SortedStableFunc(slices.Values(gaps), namedFirst) {
			change := s.change(gap, i == 0)
			topic := change.Message
			switch gap.Kind {
			case compare.FieldAllowed, compare.FieldRequired, compare.FieldUnnamed:
				topic = gap.Path() + "\x00" + gap.Detail
			case compare.Constrained, compare.Undecided:
				if gap.Source.Text != "" && gap.Target.Text != "" {
					topic = gap.Path() + "\x00" + path.Base(gap.Target.Pointer) + change.Before + "\x00" + change.After
				}
			case compare.ValuesAllowed:
			}

			all = append(all, worded{change, topic})
		}
	}

	var changes []Change
	said := map[string]bool{}
	for _, wanted := range []bool{breaking, harmless} {
		for _, each := range all {
			if each.Breaking == wanted && !said[each.topic] {
				changes = append(changes, each.Change)
				said[each.topic] = true
			}
		}
	}

	return changes
}

// wordings are for a gap that was lost and for one that was gained, given its subject and its detail.
var wordings = map[compare.Kind][2]string{
	compare.ValuesAllowed: {"%s no longer allows %s", "%s now allows %s"},
	compare.Constrained:   {"%s must now %s", "%s need no longer %s"},
	compare.FieldAllowed:  {"%s no longer allows the field %s", "%s now allows the field %s"},
	compare.FieldRequired: {"%s now requires %s", "%s no longer requires %s"},
	compare.FieldUnnamed:  {"%s has the new field %s", "%s no longer has the field %s"},
}

func (s schemaComparison) change(gap compare.Difference, isLost bool) Change {
	old := gap.Source
	now := gap.Target
	wording := wordings[gap.Kind][0]
	if !isLost {
		old, now, wording = now, old, wordings[gap.Kind][1]
	}

	change := Change{Pointer: s.is.pointer(now.Pointer), Breaking: isLost == s.way.isInput(), Before: old.Text, After: now.Text}
	if now.Text == "" && old.Text != "" {
		change.Pointer = s.was.pointer(old.Pointer)
	}

	subject := "the " + s.way.noun
	detail := gap.Detail
	if within := gap.Path(); within != "" {
		subject = quoted(within) + " in " + subject
	}

	switch gap.Kind {
	case compare.Undecided:
		change.Message = undecided(subject, detail)
		if !change.Breaking {
			change.Message = "the rules for " + subject + " changed"
		}
		return change
	case compare.FieldUnnamed: // No caller sends it yet, but one may read it.
		change.Breaking = change.Breaking && !s.way.isInput()
		fallthrough
	case compare.FieldAllowed, compare.FieldRequired:
		detail = quoted(detail)
	case compare.ValuesAllowed, compare.Constrained:
	}

	change.Message = fmt.Sprintf(wording, subject, detail)
	return change
}

// noteChanges lists the changes to titles, defaults and the like, in the subschemas that kept their place.
func (s schemaComparison) noteChanges(old, now *schema.Schema) (changes []Change) {
	olds := notesOf(old, now)
	nows := notesOf(now, old)
	add := func(pointer string, in schemaPlace, verb string) {
		keys := jsondoc.Keys(pointer)
		owner := "the " + s.way.noun
		if len(keys) > 1 {
			names := slices.DeleteFunc(slices.Clone(keys[:len(keys)-1]), func(key string) bool { return key == "properties" || key == "$defs" || key == "definitions" })
			owner = quoted(strings.Join(names, ".")) + " in " + owner
		}

		message := fmt.Sprintf("%s of %s %s", quoted(keys[len(keys)-1]), owner, verb)
		changes = append(changes, Change{Pointer: in.pointer(pointer), Message: message, Before: olds.Get(pointer).Text(), After: nows.Get(pointer).Text()})
	}

	for _, m := range nows.Members() {
		if was := olds.Get(m.Key); was == nil {
			add(m.Key, s.is, "is new")
		} else if !jsondoc.Equal(was, m.Value) {
			add(m.Key, s.is, "changed")
		}
	}

	for _, m := range olds.Members() {
		if nows.Get(m.Key) == nil {
			add(m.Key, s.was, "is gone")
		}
	}

	return changes[:min(len(changes), maxListed)]
}

// notesOf returns, by their pointers, the notes of the subschemas that another schema has too.
func notesOf(own, other *schema.Schema) *jsondoc.Value {
	var notes []jsondoc.Member
	for _, note := range own.Notes() {
		if other.Has(note.Pointer[:strings.LastIndexByte(note.Pointer, '/')]) {
			notes = append(notes, jsondoc.Pair(note.Pointer, note.Value))
		}
	}
	return jsondoc.NewObject(notes...)
}
