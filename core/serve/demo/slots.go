package demo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// slots names the fields of a skill's input that can be picked out of plain text.
type slots struct {
	// places are the destination and, if there is a second, the origin.
	places     []string
	start, end string
	// length is a number of days, for a skill that has no end date.
	length string
	// phrases are the fields that a pattern finds.
	phrases []phrase
	// whole takes all of the first text. list takes a later one, as items.
	whole, list string
	// read finds further fields in a text that has had its dates taken out.
	read func(input *jsondoc.Value, text string, isAnswer bool) *jsondoc.Value
}

// phrase gives a field the first group of its pattern, in lower case.
type phrase struct {
	field   string
	pattern pattern
}

const maxForecastDays = 14

// fill adds what the text says to the input. In an answer, a few bare words are taken as a place.
func (s slots) fill(input *jsondoc.Value, text string, isAnswer bool, now time.Time) *jsondoc.Value {
	f := filling{s, input}
	if s.whole != "" {
		f.setWhole(text)
		return f.input
	}

	if len(text) > 4000 {
		return input
	}

	if hotel := namedHotel(text); hotel != "" {
		f.set("hotel", jsondoc.NewString(hotel))
		text = regexp.MustCompile("(?i)"+hotel).ReplaceAllString(text, "")
	}

	for _, p := range s.phrases {
		if match := p.pattern().FindStringSubmatch(text); match != nil {
			f.set(p.field, jsondoc.NewString(strings.ToLower(match[1])))
			text = p.pattern().ReplaceAllString(text, "")
		}
	}

	when := findDates(text, now)
	mentions := findPlaces(when.rest)
	if bare := strings.Fields(strings.Trim(when.rest, " .,!")); isAnswer && len(mentions) == 0 && len(bare) > 0 && len(bare) <= longestPlace && !isFiller(bare[0]) {
		mentions = []mention{{name: strings.Join(bare, " "), guessed: true}}
	}

	f.setPlaces(mentions, isAnswer)
	f.setDates(when)
	if s.read != nil {
		return s.read(f.input, strings.TrimSpace(when.rest), isAnswer)
	}

	return f.input
}

type filling struct {
	slots
	input *jsondoc.Value
}

// set does nothing for a slot that the skill does not have.
func (f *filling) set(name string, value *jsondoc.Value) {
	if name != "" {
		f.input = f.input.With(name, value)
	}
}

func (f *filling) setWhole(text string) {
	switch {
	case text == "":
	case f.input.Get(f.whole) == nil:
		f.set(f.whole, jsondoc.NewString(text))
	case f.input.Get(f.list).Kind() != jsondoc.Array:
		f.set(f.list, listOf(text))
	}
}

// listOf reads an answer as items, one to a line or between semicolons.
func listOf(text string) *jsondoc.Value {
	var items []string
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return jsondoc.NewStrings(items...)
}

func (f *filling) setPlaces(mentions []mention, isAnswer bool) {
	hasOrigin := len(f.places) > 1
	for i, m := range mentions {
		isOrigin := m.after == "from" || i == 0 && len(mentions) > 1 && mentions[1].after == "to"
		slot := slices.IndexFunc(f.places, func(name string) bool { return f.input.Get(name) == nil })
		switch {
		case hasOrigin && (isOrigin || isAnswer && m.after == "" && f.input.Get(f.places[1]) == nil): // The origin is asked for first.
			slot = 1
		case isOrigin && len(mentions) > 1:
			continue
		case isAnswer && !m.guessed && (!hasOrigin || m.after == "to"): // A change of mind.
			slot = 0
		}

		if slot >= 0 && slot < len(f.places) {
			f.set(f.places[slot], jsondoc.NewString(m.name))
		}
	}
}

func (f *filling) setDates(when dates) {
	date := func(day time.Time) *jsondoc.Value { return jsondoc.NewString(day.Format(time.DateOnly)) }
	start, err := time.Parse(time.DateOnly, f.input.Get(f.start).Str())
	if len(when.days) > 1 || len(when.days) == 1 && (err != nil || f.end == "") {
		start = when.days[0]
		err = nil
		when.days = when.days[1:]
		f.set(f.start, date(start))
	}

	switch {
	case when.unclear != "" && err != nil: // The schema will refuse it, and it will be asked for.
		f.set(f.start, jsondoc.NewString(when.unclear))
	case when.unclear != "":
		f.set(cmp.Or(f.end, f.start), jsondoc.NewString(when.unclear))
	case err != nil:
	case len(when.days) > 0:
		f.set(f.end, date(when.days[0]))
		f.set(f.length, jsondoc.NewInt(min(max(int(when.days[0].Sub(start).Hours()/24)+1, 1), maxForecastDays)))
	case when.length > 0:
		f.set(f.end, date(start.AddDate(0, 0, when.length)))
	}

	if when.length > 0 {
		f.set(f.length, jsondoc.NewInt(min(when.length, maxForecastDays)))
	}
}
