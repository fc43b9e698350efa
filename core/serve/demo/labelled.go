package demo

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

var blankLine = lazily(`\n[ \t\r]*\n`)

// splitLabelled takes lines such as "Origin: Lisbon" out of a text, as fields of a skill's input.
// They follow a blank line, unless the text has none.
func splitLabelled(text string, contract *card.Contract) (prose string, fields *jsondoc.Value) {
	loaded, _ := contract.Schema() // The cards are part of the program.
	start := 0
	if blank := blankLine().FindStringIndex(text); blank != nil {
		start = blank[1]
	}

	var rest strings.Builder
	fields = jsondoc.NewObject()
	for line := range strings.Lines(text[start:]) {
		label, value, hasColon := strings.Cut(line, ":")
		if name := fieldCalled(loaded.Shape(), strings.TrimSpace(label)); hasColon && name != "" {
			fields = fields.With(name, valueFor(loaded.Shape().Property(name), strings.TrimSpace(value)))
		} else {
			rest.WriteString(line)
		}
	}

	return strings.TrimSpace(text[:start] + rest.String()), fields
}

// fieldCalled finds a property by its title or its name.
func fieldCalled(object schema.Shape, label string) string {
	for _, name := range object.Names() {
		if label != "" && (strings.EqualFold(label, object.Property(name).OwnTitle()) || strings.EqualFold(label, name)) {
			return name
		}
	}
	return ""
}

// valueFor leaves broken JSON as a string, so that the schema refuses it and it is asked for.
func valueFor(field schema.Shape, text string) *jsondoc.Value {
	if value, err := jsondoc.Parse(text); err == nil && field.Types()&schema.String == 0 {
		return value
	}
	return jsondoc.NewString(text)
}
