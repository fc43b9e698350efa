package human

import "strings"

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// maxTypos is the number of typos allowed in a long word.
const maxTypos = 2

// ClosestWord returns the word that a misspelling most likely stands for, or "". It ignores case and separators.
// A word of four letters may have one typo, and a word of ten may have two.
func ClosestWord(misspelling string, words []string) string {
	misspelling = normalize(misspelling)

	best := ""
	bestTypos := maxTypos + 1
	for _, word := range words {
		normalized := normalize(word)
		allowed := allowedTypos(max(len(normalized), len(misspelling)))
		for typos := 0; typos <= allowed && typos < bestTypos; typos++ {
			if isWithinTypos(misspelling, normalized, typos) {
				best = word
				bestTypos = typos
				break
			}
		}
	}

	return best
}

func normalize(word string) string {
	return strings.ToLower(separators.Replace(word))
}

func allowedTypos(length int) int {
	switch {
	case length >= 10:
		return maxTypos
	case length >= 4:
		return 1
	default:
		return 0
	}
}

// isWithinTypos reports whether at most the given number of typos turn a into b. A typo is a letter that is added,
// dropped, changed, or swapped with the next.
func isWithinTypos(a, b string, typos int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}

	if a == "" || b == "" || typos == 0 {
		return len(a)+len(b) <= typos
	}

	left := typos - 1
	if isWithinTypos(a[1:], b, left) || isWithinTypos(a, b[1:], left) || isWithinTypos(a[1:], b[1:], left) {
		return true
	}

	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && isWithinTypos(a[2:], b[2:], left)
}
