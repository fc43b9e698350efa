package human

import "strings"

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Likely returns the word that a misspelling most likely stands for, or "". Case and separators do
// not count. A word of four letters may have one slip, and one of ten may have two.
func Likely(spelt string, words []string) (likely string) {
	fold := func(word string) string { return strings.ToLower(separators.Replace(word)) }
	spelt = fold(spelt)
	fewest := 3
	for _, word := range words {
		folded := fold(word)
		allowed := 0
		if length := max(len(folded), len(spelt)); length >= 10 {
			allowed = 2
		} else if length >= 4 {
			allowed = 1
		}

		for slips := range min(allowed+1, fewest) {
			if within(spelt, folded, slips) {
				likely = word
				fewest = slips
				break
			}
		}
	}

	return likely
}

// within reports whether a few slips turn one text into the other: a letter added, lost, changed, or swapped with the next.
func within(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}

	if a == "" || b == "" || slips == 0 {
		return len(a)+len(b) <= slips
	}

	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return within(a[1:], b, slips-1) || within(a, b[1:], slips-1) || within(a[1:], b[1:], slips-1) || swapped && within(a[2:], b[2:], slips-1)
}
