package textedit

import (
	"iter"
	"sort"

	"a2adesk/ui/desktop/view/code/syntax"
)

const (
	// checkpointSpacing is about how many bytes must be scanned to reach any token.
	checkpointSpacing = 512
	// bracketReach is how far away a matching bracket is looked for.
	bracketReach = 128 << 10
)

// Tokens yields the tokens that overlap a range. It scans from the nearest checkpoint, and leaves new ones behind.
func (d *Document) Tokens(r Range) iter.Seq[syntax.Token] {
	return func(yield func(syntax.Token) bool) {
		scanner := d.checkpoints[d.checkpointsUpTo(r.Start)-1]

		for scanner.Offset < r.End {
			token := scanner.Next(d.text)
			if scanner.Offset >= d.checkpoints[len(d.checkpoints)-1].Offset+checkpointSpacing {
				d.checkpoints = append(d.checkpoints, scanner)
			}

			if token.End > r.Start && !yield(token) {
				return
			}
		}
	}
}

// checkpointsUpTo counts the checkpoints at or before an offset.
func (d *Document) checkpointsUpTo(offset int) int {
	return sort.Search(len(d.checkpoints), func(i int) bool { return d.checkpoints[i].Offset > offset })
}

// dropCheckpointsAfter forgets the checkpoints that depend on the text from an offset on.
func (d *Document) dropCheckpointsAfter(offset int) {
	d.checkpoints = d.checkpoints[:d.checkpointsUpTo(max(offset-syntax.Lookahead, 0))]
}

// tokenAt returns the token that holds a byte. Outside the text, that is an empty Space.
func (d *Document) tokenAt(offset int) syntax.Token {
	if offset >= 0 && offset < len(d.text) {
		for token := range d.Tokens(Range{Start: offset, End: offset + 1}) {
			return token
		}
	}
	return syntax.Token{}
}

// Brackets returns the offsets of a bracket beside the cursor and of its partner.
func (d *Document) Brackets() (opener, closer int, found bool) {
	for _, offset := range []int{d.selection.Cursor, d.selection.Cursor - 1} {
		if d.tokenAt(offset).Kind != syntax.Bracket {
			continue
		}

		if closerOf(d.text[offset]) != "" {
			opener = offset
			closer, found = d.closerAfter(offset + 1)
		} else {
			closer = offset
			opener, found = d.openerBefore(offset)
		}

		if found && closerOf(d.text[opener]) == d.text[closer:closer+1] {
			return opener, closer, true
		}
	}

	return 0, 0, false
}

// closerAfter finds the bracket that closes the one which is open at an offset.
func (d *Document) closerAfter(offset int) (closer int, found bool) {
	depth := 0
	for token := range d.Tokens(Range{Start: offset, End: min(offset+bracketReach, len(d.text))}) {
		switch {
		case token.Kind != syntax.Bracket:
		case closerOf(d.text[token.Start]) != "":
			depth++
		case depth == 0:
			return token.Start, true
		default:
			depth--
		}
	}
	return 0, false
}

// openerBefore finds the innermost bracket that is open at an offset.
func (d *Document) openerBefore(offset int) (opener int, found bool) {
	var open []int
	for token := range d.Tokens(Range{Start: max(offset-bracketReach, 0), End: offset}) {
		switch {
		case token.Kind != syntax.Bracket:
		case closerOf(d.text[token.Start]) != "":
			open = append(open, token.Start)
		case len(open) > 0:
			open = open[:len(open)-1]
		}
	}

	if len(open) == 0 {
		return 0, false
	}
	return open[len(open)-1], true
}

// closerOf returns what closes a bracket or a quote, or "" for any other character.
func closerOf(opener byte) string {
	switch opener {
	case '{':
		return "}"
	case '[':
		return "]"
	case '"':
		return `"`
	default:
		return ""
	}
}
