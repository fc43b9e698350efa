package demo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"a2adesk/core/jsondoc"
)

// slots names the fields of a skill's input that can be picked out of plain text.
type slots struct {
	// places are the destination and, if there is a second, the origin.
	places     []string
	start, end string
	// length is a number of days, for a skill that has no end date.
	length string
}

const maxForecastDays = 14

// fill adds what the text says to the input. In an answer, a few bare words are taken as a place.
func (s slots) fill(input *jsondoc.Value, text string, isAnswer bool, now time.Time) *jsondoc.Value {
	if text == "" || len(text) > 4000 {
		return input
	}
	set := func(name string, value *jsondoc.Value) {
		if name != "" {
			input = input.With(name, value)
		}
	}
	open := func() int {
		return slices.IndexFunc(s.places, func(name string) bool { return input.Get(name) == nil })
	}
	if hotel := namedHotel(text); hotel != "" {
		set("hotel", jsondoc.NewString(hotel))
		text = regexp.MustCompile("(?i)"+hotel).ReplaceAllString(text, "")
	}
	when := findDates(text, now)
	mentions := findPlaces(when.rest)
	if bare := strings.Trim(when.rest, " .,!"); isAnswer && len(mentions) == 0 && bare != "" && len(strings.Fields(bare)) <= longestPlace && !isFiller(strings.Fields(bare)[0]) {
		mentions = []mention{{name: bare, guessed: true}}
	}
	for i, m := range mentions {
		switch isOrigin := m.after == "from" || i == 0 && len(mentions) > 1 && mentions[1].after == "to"; {
		case len(s.places) > 1 && (isOrigin || isAnswer && m.after == "" && i == 0 && input.Get(s.places[1]) == nil): // The origin is asked for first.
			set(s.places[1], jsondoc.NewString(m.name))
		case isOrigin && len(mentions) > 1:
		case isAnswer && !m.guessed && (len(s.places) == 1 || m.after == "to"): // A change of mind.
			set(s.places[0], jsondoc.NewString(m.name))
		case open() >= 0:
			set(s.places[open()], jsondoc.NewString(m.name))
		}
	}

	date := func(day time.Time) *jsondoc.Value { return jsondoc.NewString(day.Format(time.DateOnly)) }
	start, err := time.Parse(time.DateOnly, input.Get(s.start).Str())
	if len(when.days) > 1 || len(when.days) == 1 && (err != nil || s.end == "") {
		start, err, when.days = when.days[0], nil, when.days[1:]
		set(s.start, date(start))
	}
	switch {
	case when.unclear != "": // The schema will refuse it, and it will be asked for.
		set(map[bool]string{false: s.start, true: cmp.Or(s.end, s.start)}[err == nil], jsondoc.NewString(when.unclear))
	case err != nil:
	case len(when.days) > 0:
		set(s.end, date(when.days[0]))
		set(s.length, jsondoc.NewInt(min(max(int(when.days[0].Sub(start).Hours()/24)+1, 1), maxForecastDays)))
	case when.length > 0:
		set(s.end, date(start.AddDate(0, 0, when.length)))
	}
	if when.length > 0 {
		set(s.length, jsondoc.NewInt(min(when.length, maxForecastDays)))
	}
	return input
}

// mention is a place in a sentence, with the word before it.
type mention struct {
	name, after string
	// guessed is set for a name that is not in the table of cities.
	guessed bool
}

var (
	wordPattern  = regexp.MustCompile(`\p{L}[\p{L}\p{M}'’-]*`)
	placeSigns   = []string{"to", "from", "in", "for", "near", "at"}
	fillerWords  = []string{"from", "to", "on", "for", "and", "until", "the", "in", "i", "yes", "no", "not", "ok", "please", "any", "anywhere", "what", "hello"}
	longestPlace = 3
)

func isFiller(text string) bool {
	return !slices.ContainsFunc(wordPattern.FindAllString(text, -1), func(word string) bool { return !slices.Contains(fillerWords, strings.ToLower(word)) })
}

// findPlaces picks out the cities that it knows, and capitalised names after words such as "to".
func findPlaces(text string) []mention {
	words := wordPattern.FindAllString(text, -1)
	var mentions []mention
	for i := 0; i < len(words); i++ {
		after, length := "", 0
		if i > 0 {
			after = strings.ToLower(words[i-1])
		}
		for n := min(longestPlace, len(words)-i); n > 0 && length == 0; n-- {
			if found, ok := knownPlace(strings.Join(words[i:i+n], " ")); ok {
				mentions, length = append(mentions, mention{found.name, after, false}), n
			}
		}
		if length == 0 && slices.Contains(placeSigns, after) {
			for i+length < len(words) && unicode.IsUpper([]rune(words[i+length])[0]) && !isFiller(words[i+length]) {
				length++
			}
			if length > 0 {
				mentions = append(mentions, mention{strings.Join(words[i:i+length], " "), after, true})
			}
		}
		i += max(length, 1) - 1
	}
	// Beside a city that is known, only a name that is travelled to or from counts as another.
	if slices.ContainsFunc(mentions, func(m mention) bool { return !m.guessed }) {
		return slices.DeleteFunc(mentions, func(m mention) bool { return m.guessed && m.after != "to" && m.after != "from" })
	}
	return mentions
}
