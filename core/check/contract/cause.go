package contract

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// cause is what an input must have for a failure to show. With no terms, every input that was tried has it.
type cause []term

// term is a condition on one slot.
type term struct {
	choice *choice
	breadth
}

// breadth says which of a slot's other choices are taken to fail as well.
type breadth int

const (
	thisChoice breadth = iota
	// sameLength is for a text that fails by its length alone.
	sameLength
	// anyOtherText is for a field that takes only the names that the agent knows.
	anyOtherText
	// anyValue is for a field that fails whenever it is given.
	anyValue
)

func (t term) covers(c *choice) bool {
	switch {
	case c.slot != t.choice.slot:
		return false
	case t.breadth == anyValue:
		return c.value.Kind() > jsondoc.Null
	case t.breadth == sameLength:
		return c.value.Kind() == jsondoc.String && c.length() == t.choice.length()
	case t.breadth == anyOtherText:
		return c.value.Kind() == jsondoc.String && c != c.slot.ordinary
	default:
		return c == t.choice
	}
}

// isIn reports whether a row meets every term.
func (c cause) isIn(r row) bool {
	for _, t := range c {
		s := t.choice.slot
		if !t.covers(r[s.index]) || !r.uses(s) {
			return false
		}
	}

	return true
}

// isAmong reports whether some choices alone meet every term.
func (c cause) isAmong(choices []*choice) bool {
	for _, t := range c {
		meets := func(other *choice) bool {
			return t.covers(other) || t.breadth == anyValue && t.choice.slot.encloses(other.slot)
		}
		if !slices.ContainsFunc(choices, meets) {
			return false
		}
	}

	return true
}

func isAvoided(r row, avoided []cause) bool {
	return slices.ContainsFunc(avoided, func(c cause) bool { return c.isIn(r) })
}

func (c cause) pointers() []string {
	var pointers []string
	for _, t := range c {
		pointers = append(pointers, t.choice.slot.pointer)
	}

	return pointers
}

func (c cause) has(kind choiceKind) bool {
	return slices.ContainsFunc(c, func(t term) bool { return t.choice.kind == kind })
}

// isListed reports whether the cause has only values that the schema offers in so many words.
func (c cause) isListed() bool {
	return !slices.ContainsFunc(c, func(t term) bool { return t.choice.kind != listed || t.breadth != thisChoice })
}

// relatesFields reports whether the cause may be a rule between fields, which a schema cannot state: that two texts
// must differ, or that two numbers must fit each other.
func (c cause) relatesFields(r row) bool {
	numbers := 0
	for _, t := range c {
		value := t.choice.value
		isTwin := func(other *choice) bool {
			isSibling := other.slot != t.choice.slot && other.slot.parent == t.choice.slot.parent
			return isSibling && jsondoc.Equal(other.value, value)
		}

		if value.Kind() == jsondoc.String && slices.ContainsFunc(r.used(), isTwin) {
			return true
		}
		if value.Kind() == jsondoc.Number {
			numbers++
		}
	}

	return numbers > 1
}

// describe words a cause, as in `paper = "card" and rush = true`.
func (c cause) describe() string {
	var parts []string
	for _, t := range c {
		if t.breadth == anyValue {
			parts = append(parts, describePointer(t.choice.slot.pointer)+" is given")
		} else {
			parts = append(parts, t.choice.describe())
		}
	}

	return strings.Join(parts, " and ")
}

// family is the same for causes that are most likely one mistake: odd characters in whichever field, or any
// values of the same fields, or a list with whichever item twice.
func (c cause) family() string {
	if len(c) == 2 {
		a, b := c[0].choice, c[1].choice
		if a.slot.parent == b.slot.parent && a.slot.isRepeat != b.slot.isRepeat && jsondoc.Equal(a.value, b.value) {
			return inAnyItem(a.slot.parent.pointer)
		}
	}

	var parts []string
	for _, t := range c {
		switch {
		case t.choice.kind != characters:
			parts = append(parts, inAnyItem(t.choice.slot.pointer))
		case strings.ContainsFunc(t.choice.value.Str(), func(r rune) bool { return r > 127 }):
			parts = append(parts, "beyond ASCII")
		default:
			parts = append(parts, t.choice.remark)
		}
	}

	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// fieldFamily is the same for causes in the same fields, whatever their values.
func (c cause) fieldFamily() string {
	var fields []string
	for _, pointer := range c.pointers() {
		fields = append(fields, inAnyItem(pointer))
	}

	return strings.Join(fields, "\n")
}

// inAnyItem returns a pointer with a star for each index.
func inAnyItem(pointer string) string { return itemIndex.ReplaceAllString(pointer, "/*") }

// describeFields names the fields of a cause.
func (c cause) describeFields() string {
	var fields []string
	for _, pointer := range c.pointers() {
		fields = append(fields, describePointer(pointer))
	}

	return strings.Join(fields, " and ")
}
