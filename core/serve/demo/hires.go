package demo

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var hireSlots = slots{start: "startDate", readMore: readHire}

const (
	capitalWordExpr = `(?:\p{Lu}\.|\p{Lu}[\p{L}\p{M}'’-]*)`
	// capitalWordsExpr allows particles between the words of a name, as in "Sam de Sample".
	capitalWordsExpr = `(` + capitalWordExpr + `(?: +(?:(?:d[aeo]s?|van|von) +)?` + capitalWordExpr + `)*)`
	anyWordsExpr     = `(\p{L}[\p{L}\p{M}'’ -]*)`
	articleExpr      = `(?:an?|our|the) +(?:new +)?`
)

// Each list has its most reliable pattern first.
var (
	namePatterns = []pattern{
		newPattern(`\b(?i:named|called) +` + capitalWordsExpr),
		newPattern(`\b(?i:named|called) +` + anyWordsExpr),
		newPattern(`\b(?i:onboard) +` + capitalWordsExpr),
	}
	rolePatterns = []pattern{
		newPattern(`(?i)\bas +` + articleExpr + anyWordsExpr),
		newPattern(`(?i).*\b` + articleExpr + anyWordsExpr + ` (?:named|called)\b`),
		newPattern(`(?i)(?:\bonboard|,) +` + articleExpr + anyWordsExpr),
	}
)

var bareName = newPattern(`^(?i:(?:(?:his|her|their|the) name is|it is|it['’]s) +)?` + anyWordsExpr)

// clauseWords start the next clause of a sentence, and so end a name or a role.
var clauseWords = []string{
	"a", "an", "as", "at", "by", "our", "who", "with", "named", "called",
	"next", "start", "starts", "starting", "joins", "joining", "beginning",
}

// readHire finds the new employee's name and role. In an answer, bare words are taken as the name.
func readHire(input *jsondoc.Value, text string, isAnswer bool) *jsondoc.Value {
	name := findPhrase(text, namePatterns...)
	if name == "" && isAnswer && input.Get("employee") == nil {
		name = findPhrase(text, bareName)
	}
	if name != "" {
		input = input.With("employee", jsondoc.NewString(name))
	}

	if role := findPhrase(text, rolePatterns...); role != "" {
		input = input.With("role", jsondoc.NewString(role))
	}

	return input
}

// findPhrase returns the first non-empty phrase that a pattern captures, cut off at the next clause.
func findPhrase(text string, patterns ...pattern) string {
	for _, candidate := range patterns {
		match := candidate().FindStringSubmatch(text)
		if match == nil {
			continue
		}

		words := strings.Fields(match[1])
		if end := slices.IndexFunc(words, endsPhrase); end >= 0 {
			words = words[:end]
		}
		if len(words) > 0 {
			return strings.Join(words, " ")
		}
	}

	return ""
}

func endsPhrase(word string) bool {
	return isFiller(word) || slices.Contains(clauseWords, strings.ToLower(word))
}
