package demo

import (
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// maxProseBytes is the longest text that is searched for dates and phrases.
const maxProseBytes = 4000

// slots names the fields of a skill's input that can be extracted from plain text. A name is empty if the
// skill has no such field.
type slots struct {
	start string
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

	for _, p := range s.phrases {
		if match := p.pattern().FindStringSubmatch(text); match != nil {
			f.setString(p.field, strings.ToLower(match[1]))
			text = p.pattern().ReplaceAllString(text, "")
		}
	}

	found := findDates(text, now)
	f.setStart(found)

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

func (f *slotFiller) setStart(found dates) {
	switch {
	case found.unclear != "": // It is stored as it was written, so that the schema refuses it and it is asked for.
		f.setString(f.start, found.unclear)
	case len(found.days) > 0:
		f.setString(f.start, found.days[0].Format(time.DateOnly))
	}
}
