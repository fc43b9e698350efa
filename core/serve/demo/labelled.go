package demo

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

var blankLine = newPattern(`\n[ \t\r]*\n`)

// splitLabelled takes lines such as "Origin: Lisbon" out of a text, as fields of a skill's input.
// If the text has a blank line, only the lines after it count.
func splitLabelled(text string, contract *card.Contract) (prose string, fields *jsondoc.Value) {
	inputSchema, _ := contract.Schema() // The cards are part of the program.

	start := 0
	if match := blankLine().FindStringIndex(text); match != nil {
		start = match[1]
	}

	var rest strings.Builder
	fields = jsondoc.NewObject()
	for line := range strings.Lines(text[start:]) {
		label, value, hasColon := strings.Cut(line, ":")
		name := findField(inputSchema.Shape(), strings.TrimSpace(label))
		if !hasColon || name == "" {
			rest.WriteString(line)
			continue
		}

		field := inputSchema.Shape().Property(name)
		fields = fields.With(name, parseFieldValue(field, strings.TrimSpace(value)))
	}

	return strings.TrimSpace(text[:start] + rest.String()), fields
}

// findField returns the name of the property whose title or name is label, or "".
func findField(object schema.Shape, label string) string {
	if label == "" {
		return ""
	}

	for _, name := range object.Names() {
		title := object.Property(name).OwnTitle()
		if strings.EqualFold(label, title) || strings.EqualFold(label, name) {
			return name
		}
	}

	return ""
}

// parseFieldValue leaves invalid JSON as a string, so that the schema refuses it and it is asked for.
func parseFieldValue(field schema.Shape, text string) *jsondoc.Value {
	acceptsString := field.Types()&schema.String != 0
	value, err := jsondoc.Parse(text)
	if err != nil || acceptsString {
		return jsondoc.NewString(text)
	}

	return value
}
