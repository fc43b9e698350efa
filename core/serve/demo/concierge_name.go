package demo

import (
	"slices"
	"strings"
)

const maxNameBytes = 60

var (
	namePattern = newPattern(`(?i:\bmy name(?: is|'s))\s+(\p{L}[\p{L}\p{M}'-]*(?: \p{Lu}[\p{L}\p{M}'-]*){0,2})` +
		`\s*(?:[.,;!]|and\b|$)`)
	// onlyGreetingPattern matches what may be left of an introduction once the name is cut out.
	onlyGreetingPattern = newPattern(`(?i)^(?:hi|hello|hey|[\s.,;!])*$`)
)

// cutName finds "my name is Ada", and returns the name and the rest of the text.
func cutName(text string) (name, rest string) {
	if len(text) > maxQueryBytes {
		return "", text
	}
	text = strings.ReplaceAll(text, "’", "'")

	match := namePattern().FindStringSubmatchIndex(text)
	if match == nil {
		return "", text
	}

	name = text[match[2]:match[3]]
	if len(name) > maxNameBytes || slices.ContainsFunc(strings.Fields(name), isFiller) {
		return "", text
	}

	return name, text[:match[0]] + text[match[1]:]
}
