package contract

import (
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// rangeWords are what tells the two ends of a range apart, as in startDate and endDate.
var rangeWords = [][2]string{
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

// inOrder returns the input with no range that ends before it starts, which a schema cannot forbid
// but an agent will. The value at the pinned pointer stays. So does all, if the result would not pass.
func (g *generator) inOrder(input *jsondoc.Value, pinned string) *jsondoc.Value {
	edits := map[string]*jsondoc.Value{}
	orderRanges(input, "", pinned, edits)
	if len(edits) > 0 && g.passes(input.Edit(edits)) {
		return input.Edit(edits)
	}
	return input
}

func orderRanges(value *jsondoc.Value, at, pinned string, edits map[string]*jsondoc.Value) {
	for i, item := range value.Items() {
		orderRanges(item, jsondoc.Item(at, i), pinned, edits)
	}

	var ends []jsondoc.Member
	keys := map[string]string{} // By their words.
	for _, m := range value.Members() {
		if _, isDay := dayOf(m.Value); isDay || m.Value.Kind() == jsondoc.Number {
			ends = append(ends, m)
			keys[wordsOf(m.Key)] = m.Key
		} else if m.Value.Len() > 0 {
			orderRanges(m.Value, jsondoc.Child(at, m.Key), pinned, edits)
		}
	}

	for _, first := range ends {
		words := wordsOf(first.Key)
		for _, pair := range rangeWords {
			key, found := keys[strings.Replace(words, " "+pair[0]+" ", " "+pair[1]+" ", 1)]
			last := value.Get(key)
			if !found || key == first.Key || !isBefore(last, first.Value) {
				continue
			}

			switch start, end := jsondoc.Child(at, first.Key), jsondoc.Child(at, key); pinned {
			case start:
				edits[end] = beside(first.Value, 1)
			case end:
				edits[start] = beside(last, -1)
			default:
				edits[start], edits[end] = last, first.Value
			}
		}
	}
}

func wordsOf(key string) string { return " " + strings.ToLower(human.Label(key)) + " " }

// dayOf reads the date that a string begins with.
func dayOf(value *jsondoc.Value) (time.Time, bool) {
	text := value.Str()
	day, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return day, err == nil
}

func isBefore(a, b *jsondoc.Value) bool {
	if x, y := a.Rat(), b.Rat(); x != nil && y != nil {
		return x.Cmp(y) < 0
	}
	return a.Kind() == jsondoc.String && b.Kind() == jsondoc.String && a.Str() < b.Str()
}

// beside returns a date some days away. A number, which may be at its limit, stays as it is.
func beside(value *jsondoc.Value, days int) *jsondoc.Value {
	if day, isDay := dayOf(value); isDay {
		return jsondoc.NewString(day.AddDate(0, 0, days).Format(time.DateOnly) + value.Str()[len(time.DateOnly):])
	}
	return value
}
