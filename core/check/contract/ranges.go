package contract

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// rangeWords are the words that tell the two ends of a range apart, as in startDate and endDate.
var rangeWords = []struct {
	start string
	end   string
}{
	{"start", "end"},
	{"begin", "end"},
	{"from", "to"},
	{"from", "until"},
	{"since", "until"},
	{"after", "before"},
	{"min", "max"},
	{"minimum", "maximum"},
	{"low", "high"},
	{"first", "last"},
	{"earliest", "latest"},
	{"in", "out"},
	{"checkin", "checkout"},
	{"pick up", "drop off"},
	{"pickup", "dropoff"},
	{"depart", "return"},
	{"departure", "return"},
	{"outbound", "return"},
}

// fixRanges returns the input with no range that ends before it starts. A schema cannot forbid such a
// range, but an agent will refuse it. The value at the pinned pointer is never changed, and nothing is if
// the fixed input would be invalid.
func (b *inputBuilder) fixRanges(input *jsondoc.Value, pinned string) *jsondoc.Value {
	fixer := rangeFixer{pinned: pinned, edits: map[string]*jsondoc.Value{}}
	fixer.walk(input, "")
	if len(fixer.edits) == 0 {
		return input
	}

	if fixed := input.Edit(fixer.edits); b.isValid(fixed) {
		return fixed
	}

	return input
}

// rangeFixer collects the edits that put an input's ranges in order.
type rangeFixer struct {
	pinned string
	edits  map[string]*jsondoc.Value
}

func (f *rangeFixer) walk(value *jsondoc.Value, pointer string) {
	for i, item := range value.Items() {
		f.walk(item, jsondoc.Item(pointer, i))
	}

	var datesAndNumbers []jsondoc.Member
	keysByWords := map[string]string{}

	for _, member := range value.Members() {
		_, isDate := leadingDate(member.Value)

		switch {
		case isDate || member.Value.Kind() == jsondoc.Number:
			datesAndNumbers = append(datesAndNumbers, member)
			keysByWords[paddedWords(member.Key)] = member.Key
		case member.Value.Len() > 0:
			f.walk(member.Value, jsondoc.Child(pointer, member.Key))
		}
	}

	for _, start := range datesAndNumbers {
		startWords := paddedWords(start.Key)

		for _, pair := range rangeWords {
			endWords := strings.Replace(startWords, " "+pair.start+" ", " "+pair.end+" ", 1)
			endKey, found := keysByWords[endWords]
			if found && endKey != start.Key {
				f.fixRange(pointer, start, jsondoc.Member{Key: endKey, Value: value.Get(endKey)})
			}
		}
	}
}

// fixRange swaps the ends of a reversed range. If one end is pinned, it moves the other next to it.
func (f *rangeFixer) fixRange(parent string, start, end jsondoc.Member) {
	if !isBefore(end.Value, start.Value) {
		return
	}

	startPointer := jsondoc.Child(parent, start.Key)
	endPointer := jsondoc.Child(parent, end.Key)

	switch f.pinned {
	case startPointer:
		f.edits[endPointer] = addDays(start.Value, 1)
	case endPointer:
		f.edits[startPointer] = addDays(end.Value, -1)
	default:
		f.edits[startPointer] = end.Value
		f.edits[endPointer] = start.Value
	}
}

// paddedWords returns a key's words with a space on each side of every one, as in " start date ".
func paddedWords(key string) string {
	return " " + strings.ToLower(human.Label(key)) + " "
}

// leadingDate parses the date that a string begins with.
func leadingDate(value *jsondoc.Value) (date time.Time, ok bool) {
	text := value.Str()
	if len(text) > len(time.DateOnly) {
		text = text[:len(time.DateOnly)]
	}

	date, err := time.Parse(time.DateOnly, text)
	return date, err == nil
}

// isBefore compares two numbers, or two dates.
func isBefore(a, b *jsondoc.Value) bool {
	numberA := a.Rat()
	numberB := b.Rat()
	if numberA != nil && numberB != nil {
		return numberA.Cmp(numberB) < 0
	}

	return a.Kind() == jsondoc.String && b.Kind() == jsondoc.String && a.Str() < b.Str()
}

// addDays moves a date, and keeps any time after it. A number is returned unchanged, as it may be at its limit.
func addDays(value *jsondoc.Value, days int) *jsondoc.Value {
	date, isDate := leadingDate(value)
	if !isDate {
		return value
	}

	moved := date.AddDate(0, 0, days).Format(time.DateOnly)
	timeOfDay := value.Str()[len(time.DateOnly):]

	return jsondoc.NewString(moved + timeOfDay)
}
