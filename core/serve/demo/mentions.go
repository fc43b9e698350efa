package demo

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxCityWords is the most words in the name of a city.
const maxCityWords = 3

var cityPrepositions = []string{"to", "from", "in", "for", "near", "at"}

// cityMention is the name of a city in a sentence.
type cityMention struct {
	name string
	// previousWord is in lower case.
	previousWord string
	// guessed is set for a name that is not in the table of cities.
	guessed bool
}

// findCities finds the cities that are in the table, and capitalised names after words such as "to".
func findCities(text string) []cityMention {
	words := splitWords(text)

	var mentions []cityMention
	for i := 0; i < len(words); {
		var mention cityMention
		if i > 0 {
			mention.previousWord = strings.ToLower(words[i-1])
		}

		name, length := knownCityPrefix(words[i:])
		if length == 0 && slices.Contains(cityPrepositions, mention.previousWord) {
			name, length = capitalisedPrefix(words[i:])
			mention.guessed = true
		}
		if length == 0 {
			i++
			continue
		}

		mention.name = name
		mentions = append(mentions, mention)
		i += length
	}

	hasKnownCity := slices.ContainsFunc(mentions, func(m cityMention) bool { return !m.guessed })
	if !hasKnownCity {
		return mentions
	}

	// Alongside a known city, a guessed name counts only if it follows "to" or "from".
	return slices.DeleteFunc(mentions, func(m cityMention) bool {
		return m.guessed && m.previousWord != "to" && m.previousWord != "from"
	})
}

// knownCityPrefix returns the longest known city at the start of words, and how many words it takes.
func knownCityPrefix(words []string) (name string, length int) {
	for n := min(maxCityWords, len(words)); n > 0; n-- {
		if known, ok := lookUpCity(strings.Join(words[:n], " ")); ok {
			return known.name, n
		}
	}
	return "", 0
}

// capitalisedPrefix returns the capitalised name at the start of words, and how many words it takes.
func capitalisedPrefix(words []string) (name string, length int) {
	for _, word := range words {
		initial, _ := utf8.DecodeRuneInString(word)
		if !unicode.IsUpper(initial) || isFiller(word) {
			break
		}
		length++
	}

	return strings.Join(words[:length], " "), length
}

// guessCityFromAnswer takes an answer of a few bare words as the name of a city.
func guessCityFromAnswer(text string) []cityMention {
	words := strings.Fields(strings.Trim(text, " .,!"))
	if len(words) == 0 || len(words) > maxCityWords || isFiller(words[0]) {
		return nil
	}

	return []cityMention{{name: strings.Join(words, " "), guessed: true}}
}
