package demo

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

const (
	maxForecastDays = 14
	// maxProseBytes is the longest text that is searched for cities, dates and phrases.
	maxProseBytes = 4000
)

// slots names the fields of a skill's input that can be extracted from plain text. A name is empty if the
// skill has no such field.
type slots struct {
	destination string
	origin      string
	start       string
	end         string
	// length is a number of days, for a skill that has no end date.
	length string
	// phrases are the fields that a pattern finds.
	phrases []phrase
	// wholeText takes all of the first text. If it is set, only it and list are filled.
	wholeText string
	// list takes a later text, split into items.
	list string
	// readMore finds further fields in a text whose dates have been removed.
	readMore func(input *jsondoc.Value, text string, isAnswer bool) *jsondoc.Value
}

// phrase sets a field to the first group of its pattern, in lower case.
type phrase struct {
	field   string
	pattern pattern
}

// fill adds what the text says to the input. isAnswer is set for a reply to the agent's question.
func (s slots) fill(input *jsondoc.Value, text string, isAnswer bool, now time.Time) *jsondoc.Value {
	f := slotFiller{slots: s, input: input}
	if s.wholeText != "" {
		f.setWholeText(text)
		return f.input
	}
	if len(text) > maxProseBytes {
		return input
	}

	if hotel := findHotelName(text); hotel != "" {
		f.setString("hotel", hotel)
		text = regexp.MustCompile("(?i)"+hotel).ReplaceAllString(text, "")
	}

	for _, p := range s.phrases {
		if match := p.pattern().FindStringSubmatch(text); match != nil {
			f.setString(p.field, strings.ToLower(match[1]))
			text = p.pattern().ReplaceAllString(text, "")
		}
	}

	found := findDates(text, now)
	mentions := findCities(found.rest)
	if isAnswer && len(mentions) == 0 {
		mentions = guessCityFromAnswer(found.rest)
	}

	f.setCities(mentions, isAnswer)
	f.setDates(found)

	if s.readMore != nil {
		return s.readMore(f.input, strings.TrimSpace(found.rest), isAnswer)
	}

	return f.input
}

// slotFiller is an input that is being filled in.
type slotFiller struct {
	slots
	input *jsondoc.Value
}

// set does nothing for a slot that the skill does not have.
func (f *slotFiller) set(name string, value *jsondoc.Value) {
	if name != "" {
		f.input = f.input.With(name, value)
	}
}

func (f *slotFiller) setString(name, value string) {
	f.set(name, jsondoc.NewString(value))
}

func (f *slotFiller) setDate(name string, date time.Time) {
	f.setString(name, date.Format(time.DateOnly))
}

// needs reports whether the skill has a slot, and it is still empty.
func (f *slotFiller) needs(name string) bool {
	return name != "" && f.input.Get(name) == nil
}

func (f *slotFiller) setWholeText(text string) {
	if text == "" {
		return
	}

	if f.needs(f.wholeText) {
		f.setString(f.wholeText, text)
	} else if f.input.Get(f.list).Kind() != jsondoc.Array {
		f.set(f.list, splitItems(text))
	}
}

// splitItems reads an answer as a list, with its items separated by line breaks or semicolons.
func splitItems(text string) *jsondoc.Value {
	isSeparator := func(r rune) bool { return r == '\n' || r == ';' }

	var items []string
	for item := range strings.FieldsFuncSeq(text, isSeparator) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}

	return jsondoc.NewStrings(items...)
}

func (f *slotFiller) setCities(mentions []cityMention, isAnswer bool) {
	hasOrigin := f.origin != ""
	hasSeveral := len(mentions) > 1

	for i, mention := range mentions {
		precedesTo := i == 0 && hasSeveral && mentions[1].previousWord == "to"
		isOrigin := mention.previousWord == "from" || precedesTo
		// The origin is asked for first, so a bare answer fills it.
		answersOrigin := isAnswer && mention.previousWord == "" && f.needs(f.origin)
		changesDestination := isAnswer && !mention.guessed && (!hasOrigin || mention.previousWord == "to")

		switch {
		case hasOrigin && (isOrigin || answersOrigin):
			f.setString(f.origin, mention.name)
		case isOrigin && hasSeveral:
			// This skill has no use for an origin.
		case changesDestination || f.needs(f.destination):
			f.setString(f.destination, mention.name)
		case f.needs(f.origin):
			f.setString(f.origin, mention.name)
		}
	}
}

func (f *slotFiller) setDates(found dates) {
	start, err := time.Parse(time.DateOnly, f.input.Get(f.start).Str())
	hasStart := err == nil

	// A single date is the end if the skill has one and the start is already known.
	days := found.days
	isEndOnly := len(days) == 1 && hasStart && f.end != ""
	if len(days) > 0 && !isEndOnly {
		start = days[0]
		hasStart = true
		days = days[1:]
		f.setDate(f.start, start)
	}

	// An unclear date is stored as it was written, so that the schema refuses it and it is asked for.
	switch {
	case found.unclear != "" && !hasStart:
		f.setString(f.start, found.unclear)
	case found.unclear != "":
		f.setString(cmp.Or(f.end, f.start), found.unclear)
	case hasStart && len(days) > 0:
		end := days[0]
		length := max(daysBetween(start, end)+1, 1)
		f.setDate(f.end, end)
		f.set(f.length, jsondoc.NewInt(min(length, maxForecastDays)))
	case hasStart && found.length > 0:
		f.setDate(f.end, start.AddDate(0, 0, found.length))
	}

	if found.length > 0 {
		f.set(f.length, jsondoc.NewInt(min(found.length, maxForecastDays)))
	}
}
