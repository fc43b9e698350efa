package demo

import (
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
	open := func() int { return slices.IndexFunc(s.places, func(name string) bool { return input.Get(name) == nil }) }
	if hotel := namedHotel(text); hotel != "" {
		set("hotel", jsondoc.NewString(hotel))
		text = regexp.MustCompile("(?i)"+hotel).ReplaceAllString(text, "")
	}
	when := findDates(text, now)
	mentions := findPlaces(when.rest)
	if bare := strings.Trim(when.rest, " .,!"); isAnswer && len(mentions) == 0 && bare != "" && len(strings.Fields(bare)) <= 3 && !isFiller(bare) {
		mentions = []mention{{name: bare}}
	}
	for i, m := range mentions {
		switch isOrigin := m.after == "from" || i == 0 && len(mentions) > 1 && mentions[1].after == "to"; {
		case isOrigin && len(s.places) > 1:
			set(s.places[1], jsondoc.NewString(m.name))
		case isOrigin && len(mentions) > 1:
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
type mention struct{ name, after string }

var (
	wordPattern  = regexp.MustCompile(`\p{L}[\p{L}\p{M}'’-]*`)
	placeSigns   = []string{"to", "from", "in", "for", "near", "at"}
	fillerWords  = []string{"from", "to", "on", "for", "and", "until", "the", "in", "i", "yes", "no", "ok", "please"}
	longestPlace = 3
)

func isFiller(text string) bool {
	return !slices.ContainsFunc(wordPattern.FindAllString(text, -1), func(word string) bool { return !slices.Contains(fillerWords, strings.ToLower(word)) })
}

// findPlaces picks out the cities that it knows, and capitalised names after words such as "to".
func findPlaces(text string) []mention {
	words := wordPattern.FindAllString(text, -1)
	var known, guessed []mention
	for i := 0; i < len(words); i++ {
		after, length := "", 0
		if i > 0 {
			after = strings.ToLower(words[i-1])
		}
		for n := min(longestPlace, len(words)-i); n > 0 && length == 0; n-- {
			if found, ok := knownPlace(strings.Join(words[i:i+n], " ")); ok {
				known, guessed, length = append(known, mention{found.name, after}), append(guessed, mention{found.name, after}), n
			}
		}
		if length == 0 && slices.Contains(placeSigns, after) {
			for i+length < len(words) && unicode.IsUpper([]rune(words[i+length])[0]) && !isFiller(words[i+length]) {
				length++
			}
			if length > 0 {
				guessed = append(guessed, mention{strings.Join(words[i:i+length], " "), after})
			}
		}
		i += max(length, 1) - 1
	}
	// Beside a city that is known, only a name that is travelled to or from counts as another.
	if len(known) > 0 {
		return slices.DeleteFunc(guessed, func(m mention) bool { return !slices.Contains(known, m) && m.after != "to" && m.after != "from" })
	}
	return guessed
}
