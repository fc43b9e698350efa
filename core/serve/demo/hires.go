package demo

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var hireSlots = slots{start: "startDate", read: readHire}

const (
	capitalWord = `(?:\p{Lu}\.|\p{Lu}[\p{L}\p{M}'’-]*)`
	// Small words may join those of a name, as in "Sam de Sample".
	capitalWords = `(` + capitalWord + `(?: +(?:(?:d[aeo]s?|van|von) +)?` + capitalWord + `)*)`
	anyWords     = `(\p{L}[\p{L}\p{M}'’ -]*)`
	article      = `(?:an?|our|the) +(?:new +)?`
)

// Each list has its surest pattern first.
var (
	namePatterns = []pattern{
		lazily(`\b(?i:named|called) +` + capitalWords),
		lazily(`\b(?i:named|called) +` + anyWords),
		lazily(`\b(?i:onboard) +` + capitalWords),
	}
	bareName     = lazily(`^(?i:(?:(?:his|her|their|the) name is|it is|it['’]s) +)?` + anyWords)
	rolePatterns = []pattern{
		lazily(`(?i)\bas +` + article + anyWords),
		lazily(`(?i).*\b` + article + anyWords + ` (?:named|called)\b`),
		lazily(`(?i)(?:\bonboard|,) +` + article + anyWords),
	}
	clauseWords = []string{
		"a", "an", "as", "at", "by", "our", "who", "with", "named", "called", "next", "start", "starts", "starting", "joins", "joining", "beginning",
	}
)

// readHire finds who is joining, and as what. In an answer, bare words are taken as the name.
func readHire(input *jsondoc.Value, text string, isAnswer bool) *jsondoc.Value {
	name := firstPhrase(text, namePatterns...)
	if name == "" && isAnswer && input.Get("employee") == nil {
		name = firstPhrase(text, bareName)
	}
	if name != "" {
		input = input.With("employee", jsondoc.NewString(name))
	}
	if role := firstPhrase(text, rolePatterns...); role != "" {
		input = input.With("role", jsondoc.NewString(role))
	}

	return input
}

// firstPhrase returns what the first fruitful pattern finds, up to where the sentence moves on.
func firstPhrase(text string, patterns ...pattern) string {
	for _, candidate := range patterns {
		match := candidate().FindStringSubmatch(text)
		if match == nil {
			continue
		}

		words := strings.Fields(match[1])
		movesOn := func(word string) bool { return isFiller(word) || slices.Contains(clauseWords, strings.ToLower(word)) }
		if end := slices.IndexFunc(words, movesOn); end >= 0 {
			words = words[:end]
		}
		if len(words) > 0 {
			return strings.Join(words, " ")
		}
	}

	return ""
}
