package snippet

import (
	"strings"
	"unicode"

	"a2adesk/core/base/human"
)

// comment returns the comment that starts a program: how to run it, what it does, its variables and its notes.
//
// No text of an agent's is on the first two lines, where Python looks for the file's encoding.
func (p *plan) comment(start string, howToRun ...string) string {
	lines := howToRun
	switch p.language {
	case Shell:
	case k6:
		lines = append(lines, "", "Sends a message to "+human.Line(p.agent, 60)+" again and again, and checks each task.")
	default:
		lines = append(lines, "", "Sends a message to "+human.Line(p.agent, 60)+", and prints the answer.")
	}

	if p.secrets.variables != nil {
		lines = append(lines, "", "Set these environment variables first:", "")
	}
	for _, v := range p.secrets.variables {
		lines = append(lines, "  - "+v.Name+": "+v.Purpose)
	}

	for _, note := range p.notes {
		lines = append(lines, "")
		lines = append(lines, wrap(note, maxColumns-len(start)-1)...)
	}

	var out strings.Builder
	for _, line := range lines {
		if line != "" || out.Len() > 0 {
			out.WriteString(strings.TrimRight(start+" "+strings.Map(p.inComment, line), " ") + "\n")
		}
	}

	return out.String()
}

// inComment drops what could end a comment. An interactive zsh has no comments, so there it drops all that could run.
func (p *plan) inComment(r rune) rune {
	isWord := unicode.IsLetter(r) || unicode.IsDigit(r)
	if !isVisible(r) || (p.language == Shell && !isWord && !strings.ContainsRune(" .,:/_-", r)) {
		return -1
	}

	return r
}

// wrap breaks a line only before a letter, so that no word becomes a directive, as +build would.
func wrap(text string, width int) []string {
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		last := &lines[len(lines)-1]
		startsWithLetter := strings.IndexFunc(word, unicode.IsLetter) == 0

		switch {
		case *last == "":
			*last = word
		case len(*last)+1+len(word) > width && startsWithLetter:
			lines = append(lines, word)
		default:
			*last += " " + word
		}
	}

	return lines
}
