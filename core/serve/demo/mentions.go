package demo

import (
	"slices"
	"strings"
	"unicode"
)

// mention is a place in a sentence, with the word before it.
type mention struct {
	name, after string
	// guessed is set for a name that is not in the table of cities.
	guessed bool
}

var (
	wordPattern  = lazily(`\p{L}[\p{L}\p{M}'’-]*`)
	placeSigns   = []string{"to", "from", "in", "for", "near", "at"}
	fillerWords  = []string{"from", "to", "on", "for", "and", "until", "the", "in", "i", "yes", "no", "not", "ok", "please", "any", "anywhere", "what", "hello"}
	longestPlace = 3
)

func isFiller(text string) bool {
	return !slices.ContainsFunc(wordPattern().FindAllString(text, -1), func(word string) bool { return !slices.Contains(fillerWords, strings.ToLower(word)) })
}

// findPlaces picks out the cities that it knows, and capitalised names after words such as "to".
func findPlaces(text string) []mention {
	words := wordPattern().FindAllString(text, -1)
	var mentions []mention
	for i := 0; i < len(words); i++ {
		after := ""
		length := 0
		if i > 0 {
			after = strings.ToLower(words[i-1])
		}

		for n := min(longestPlace, len(words)-i); n > 0 && length == 0; n-- {
			if found, ok := knownPlace(strings.Join(words[i:i+n], " ")); ok {
				mentions = append(mentions, mention{found.name, after, false})
				length = n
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
