package contract

import (
	"slices"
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

// reversedRange is a range that ends before it starts. A schema cannot forbid one, but an agent will refuse it.
type reversedRange struct {
	// start and end are pointers.
	start string
	end   string
}

func reversedRanges(input *jsondoc.Value) []reversedRange {
	return appendReversedRanges(nil, input, "")
}

// rangeSwaps returns the edits that put a value's ranges in order.
func rangeSwaps(value *jsondoc.Value) map[string]*jsondoc.Value {
	swaps := map[string]*jsondoc.Value{}
	for _, reversed := range reversedRanges(value) {
		swaps[reversed.start] = value.At(reversed.end)
		swaps[reversed.end] = value.At(reversed.start)
	}

	return swaps
}

func appendReversedRanges(found []reversedRange, value *jsondoc.Value, pointer string) []reversedRange {
	for i, item := range value.Items() {
		if item.Kind() >= jsondoc.Array {
			found = appendReversedRanges(found, item, jsondoc.Item(pointer, i))
		}
	}

	var datesAndNumbers []jsondoc.Member
	for _, member := range value.Members() {
		_, isDate := leadingDate(member.Value.Str())

		switch {
		case isDate || member.Value.Kind() == jsondoc.Number:
			datesAndNumbers = append(datesAndNumbers, member)
		case member.Value.Kind() >= jsondoc.Array:
			found = appendReversedRanges(found, member.Value, jsondoc.Child(pointer, member.Key))
		}
	}

	if len(datesAndNumbers) < 2 {
		return found
	}

	words := make([]string, len(datesAndNumbers))
	for i, member := range datesAndNumbers {
		words[i] = paddedWords(member.Key)
	}

	for i, start := range datesAndNumbers {
		for _, pair := range rangeWords {
			if !strings.Contains(words[i], pair.start) {
				continue
			}

			j := slices.Index(words, strings.Replace(words[i], " "+pair.start+" ", " "+pair.end+" ", 1))
			if j >= 0 && j != i && isReversed(start.Value, datesAndNumbers[j].Value) {
				found = append(found, reversedRange{
					start: jsondoc.Child(pointer, start.Key),
					end:   jsondoc.Child(pointer, datesAndNumbers[j].Key),
				})
			}
		}
	}

	return found
}

// paddedWords returns a key's words with a space on each side of every one, as in " start date ".
func paddedWords(key string) string {
	return " " + strings.ToLower(human.Label(key)) + " "
}

// leadingDate parses the date that a text begins with.
func leadingDate(text string) (date time.Time, ok bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return date, false
	}

	date, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	return date, err == nil
}

// isReversed compares two numbers, or two dates. A range of numbers may be a single one, but few stays last no time.
func isReversed(start, end *jsondoc.Value) bool {
	switch {
	case start.Kind() != end.Kind():
		return false
	case start.Kind() == jsondoc.Number:
		return floatOf(end) < floatOf(start)
	default:
		return end.Str() <= start.Str()
	}
}
