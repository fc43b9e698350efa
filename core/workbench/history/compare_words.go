package history

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// maxWordDiffBytes is the size of the largest passage that is also compared word by word.
const maxWordDiffBytes = 64 << 10

// Change says which of two runs has some words.
type Change string

// The changes.
const (
	Unchanged Change = ""
	Removed   Change = "removed"
	Added     Change = "added"
)

// Words is a stretch of a passage that both runs have, or only one.
type Words struct {
	Text   string `json:"text"`
	Change Change `json:"change,omitempty"`
}

// token matches a word, a number, some spaces or any other character. The scripts that have no spaces between their
// words are compared by character.
var token = regexp.MustCompile(
	`(?s)[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\pM*|\pN+(?:[.,]\pN+)+|` +
		`[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\pZ\pP\pS\pC]+| +|.\pM*`)

// diffWords compares the two sides of a passage. It returns nil if they have too little in common for that to help.
func diffWords(removed, added []string) []Words {
	size := sizeOf(removed) + sizeOf(added)
	if len(removed) == 0 || len(added) == 0 || size > maxWordDiffBytes {
		return nil
	}

	first := token.FindAllString(strings.Join(removed, "\n"), -1)
	second := token.FindAllString(strings.Join(added, "\n"), -1)

	var all []Words
	sharedBytes := 0
	add := func(change Change, tokens []string) {
		text := strings.Join(tokens, "")
		if text != "" {
			all = append(all, Words{Text: text, Change: change})
		}
		if change == Unchanged {
			sharedBytes += 2 * len(text)
		}
	}

	next := 0
	for _, edit := range joinAcrossSpaces(lcs.DiffLines(first, second), first) {
		add(Unchanged, first[next:edit.Start])
		add(Removed, first[edit.Start:edit.End])
		add(Added, second[edit.ReplStart:edit.ReplEnd])
		next = edit.End
	}
	add(Unchanged, first[next:])

	if sharedBytes < size/4 {
		return nil
	}
	return all
}

// joinAcrossSpaces makes one edit of those that only a space parts, so that a changed phrase reads as one.
func joinAcrossSpaces(edits []lcs.Diff, first []string) []lcs.Diff {
	var joined []lcs.Diff
	for _, edit := range edits {
		last := len(joined) - 1
		if last < 0 || strings.Trim(strings.Join(first[joined[last].End:edit.Start], ""), " ") != "" {
			joined = append(joined, edit)
			continue
		}

		joined[last].End = edit.End
		joined[last].ReplEnd = edit.ReplEnd
	}

	return joined
}

func sizeOf(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}
