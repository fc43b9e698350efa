package secret

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// minHeldPrefix is how much of a long secret's start is worth holding a frame for. Less gives nothing away.
const minHeldPrefix = 3

// piece is the text of one part in a frame.
type piece struct {
	frame *heldFrame
	// start and end are the offsets of the JSON string in the frame.
	start int
	end   int
	// text is the text as it arrived.
	text string
	// edited replaces text when the frame is released. It is nil if nothing changed.
	edited *string
	// skip is the number of leading bytes that are known not to start a secret.
	skip int
	// isTrimmed is set once the start of a secret has been removed from its end.
	isTrimmed bool
}

// openText returns the part of the text that may belong to a secret.
func (p *piece) openText() string { return p.text[p.skip:] }

// trimEnd removes count bytes from the end of a piece, unless its frame has been released.
func (p *piece) trimEnd(count int) {
	if p.frame.isReleased() || p.isTrimmed {
		return
	}
	p.isTrimmed = true

	current := p.text
	if p.edited != nil {
		current = *p.edited
	}
	p.edited = new(current[:len(current)-count])
}

func joinOpenText(pieces []*piece) string {
	if len(pieces) == 1 {
		return pieces[0].openText()
	}

	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.openText())
	}
	return text.String()
}

// isWorthHolding reports whether releasing the open pieces would give away enough of a secret to matter.
func isWorthHolding(m Mask, open []*piece) bool {
	prefix := joinOpenText(open)
	if prefix == "" {
		return false
	}
	if len(prefix) >= minHeldPrefix {
		return true
	}

	return slices.ContainsFunc(m, func(e encoding) bool {
		return len(e.text) < MinDistinctiveLength && strings.HasPrefix(e.text, prefix)
	})
}

// continuesSecret reports whether a text may go on with a secret that starts in some open pieces.
func continuesSecret(m Mask, open []*piece, next string) bool {
	prefix := joinOpenText(open)
	for start := range len(prefix) {
		for _, e := range m {
			rest, isPrefix := strings.CutPrefix(e.text, prefix[start:])
			if isPrefix && rest != "" && (strings.HasPrefix(rest, next) || strings.HasPrefix(next, rest)) {
				return true
			}
		}
	}

	return false
}

func startsDistinctiveSecret(m Mask, open []*piece) bool {
	prefix := joinOpenText(open)
	return slices.ContainsFunc(m, func(e encoding) bool { return e.isDistinctive() && strings.HasPrefix(e.text, prefix) })
}

// hasPartialMatch reports whether any text in a frame ends with the start of a secret.
func hasPartialMatch(m Mask, raw string) bool {
	found := false
	visitStrings(raw, `"text"`, func(text string, _, _ int) {
		found = found || m.partialMatchLen(text) > 0
	})
	return found
}

// splice masks a secret that ends in the last piece and began in an earlier one.
// It returns the pieces that stay open.
func splice(m Mask, pieces []*piece) []*piece {
	text := joinOpenText(pieces)
	last := pieces[len(pieces)-1]
	lastStart := len(text) - len(last.text)

	for _, e := range m {
		start := strings.Index(text, e.text)
		end := start + len(e.text)
		crossesIntoLast := start >= 0 && start < lastStart && end > lastStart
		if !crossesIntoLast || !e.canSpanChunks() {
			continue
		}

		before := pieces[0].text[:pieces[0].skip]
		match := span{start: len(before) + start, end: len(before) + end}
		if e.isDistinctive() || isWholeWord(before+text, match) {
			maskRange(pieces, start, end)
			text = last.openText()
			pieces = pieces[len(pieces)-1:]
			break
		}
	}

	// A secret breaks off in a snapshot of an artifact that is still being written.
	harmless := len(text) - m.partialMatchLen(text)
	hasBrokenOff := len(pieces) > 1 && harmless >= lastStart
	if hasBrokenOff {
		maskUnfinished(pieces[:len(pieces)-1])
	}

	return skipBytes(pieces, harmless)
}

// maskUnfinished masks the start of a secret that the pieces hold, if it is too long to be chance.
func maskUnfinished(pieces []*piece) {
	last := pieces[len(pieces)-1]
	if len(joinOpenText(pieces)) < MinDistinctiveLength || last.frame.isReleased() || last.isTrimmed {
		return
	}

	for _, p := range pieces {
		p.trimEnd(len(p.openText()))
	}
	last.edited = new(*last.edited + Masked)
}

// skipBytes marks the first count bytes of the pieces' open text as harmless, and returns the pieces that have more.
func skipBytes(pieces []*piece, count int) []*piece {
	for len(pieces) > 0 {
		length := len(pieces[0].openText())
		if count < length {
			pieces[0].skip += count
			break
		}

		count -= length
		pieces = pieces[1:]
	}
	return pieces
}

// maskRange removes a range of the pieces' joined open text, and puts Masked at the start of the last piece.
func maskRange(pieces []*piece, start, end int) {
	for _, p := range pieces[:len(pieces)-1] {
		length := len(p.openText())
		if start < length {
			p.trimEnd(length - max(start, 0))
		}
		p.skip = len(p.text)
		start -= length
		end -= length
	}

	last := pieces[len(pieces)-1]
	last.edited = new(Masked + last.text[end:])
	last.skip = end
}

// visitStrings visits each string value of a quoted key in a frame, with its offsets.
// It runs on every frame, so it parses nothing else.
func visitStrings(raw, quotedKey string, visit func(text string, start, end int)) {
	// A search pauses wherever its first character matches, and JSON is full of quotes. So search for the key's end.
	keyEnd := quotedKey[len(quotedKey)-3:]

	offset := 0
	for {
		found := strings.Index(raw[offset:], keyEnd)
		if found < 0 {
			return
		}
		offset += found + len(keyEnd)

		rest, isKey := strings.CutPrefix(skipSpace(raw[offset:]), ":")
		rest = skipSpace(rest)
		if !isKey || !strings.HasSuffix(raw[:offset], quotedKey) || !strings.HasPrefix(rest, `"`) {
			continue
		}

		start := len(raw) - len(rest)
		value := gjson.Parse(rest)
		offset = start + len(value.Raw)
		visit(value.Str, start, offset)
	}
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
