package secret

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/jsondoc"
)

// Splicer finds a secret that is echoed a piece at a time, as a language model would. It holds a frame
// back for as long as its text may be the start of one. Its zero value is ready.
type Splicer struct {
	held []*frame
	// open has, for each artifact and for the status, the pieces of text that may be the start of a secret.
	open map[string][]*piece
}

type frame struct {
	raw    string
	pieces []*piece
}

// piece is the text of one part.
type piece struct {
	frame      *frame
	start, end int
	// text is as it came, and edited what is to stand in its place if that is not the same.
	text   string
	edited *string
	// skip is how much of its start is known not to begin a secret.
	skip int
}

// LongestHold is how long a frame that may be the start of a secret should wait for the next.
const LongestHold = 2 * time.Second

// telling is how much of a long secret's start is worth holding a frame for. Less gives nothing away.
const telling = 3

// Holds reports whether any frame is being held back.
func (s *Splicer) Holds() bool { return len(s.held) > 0 }

// Take returns the frames that are ready, in order. A secret within one part is left to Apply.
func (s *Splicer) Take(m Mask, frames []string) []string {
	if len(m) == 0 && !s.Holds() {
		return frames
	}
	if s.open == nil {
		s.open = map[string][]*piece{}
	}

	ready := make([]string, 0, len(frames))
	for _, raw := range frames {
		if len(s.open) == 0 && !s.Holds() && !m.startsIn(raw) {
			ready = append(ready, raw)
			continue
		}

		f := &frame{raw: raw}
		lane := ""
		eachValue(raw, `"artifactId"`, func(id string, _, _ int) { lane = id })
		open := s.open[lane]
		eachValue(raw, `"text"`, func(text string, start, end int) {
			p := &piece{frame: f, start: start, end: end, text: text}
			if len(open) == 1 && !m.continues(open[0], text) { // The usual case: a word ended as a secret starts.
				open = open[:0]
			}
			f.pieces = append(f.pieces, p)
			open = m.splice(append(open, p))
		})

		s.open[lane] = open
		if len(open) == 0 {
			delete(s.open, lane)
		}

		s.held = append(s.held, f)
		if len(s.held) == 1 && !m.isWorthHolding(open) {
			ready = s.release(ready, 1)
		} else {
			ready = s.release(ready, s.settled(m))
		}
	}

	return ready
}

// Flush gives up holding. A start that is too long to be chance is masked, since a long token takes a
// model longer to say than frames can wait. If a secret is finished later, the rest of it is masked too.
func (s *Splicer) Flush() []string {
	for _, pieces := range s.open {
		if last := pieces[len(pieces)-1]; len(joined(pieces)) >= Distinctive && last.frame.raw != "" {
			for _, p := range pieces {
				p.drop(len(p.text) - p.skip)
			}
			last.edited = new(*last.edited + Masked)
		}
	}
	return s.release(nil, len(s.held))
}

// drop takes some bytes off the end of a piece, unless it has gone out already.
func (p *piece) drop(count int) {
	if shown := cmp.Or(p.edited, &p.text); p.frame.raw != "" {
		p.edited = new((*shown)[:len(*shown)-count])
	}
}

// settled counts the held frames before the first that may have to change.
func (s *Splicer) settled(m Mask) int {
	count := len(s.held)
	for _, pieces := range s.open {
		if m.isWorthHolding(pieces) {
			if i := slices.IndexFunc(s.held, func(f *frame) bool { return slices.ContainsFunc(pieces, func(p *piece) bool { return p.frame == f }) }); i >= 0 {
				count = min(count, i)
			}
		}
	}
	return count
}

func (m Mask) isWorthHolding(open []*piece) bool {
	start := joined(open)
	return len(start) >= telling || start != "" && slices.ContainsFunc(m, func(s spelling) bool { return len(s.text) < Distinctive && strings.HasPrefix(s.text, start) })
}

// continues reports whether a text may go on with a secret that a piece ends in the start of.
func (m Mask) continues(p *piece, text string) bool {
	start := p.text[p.skip:]
	return text == "" || len(start) > 1 || slices.ContainsFunc(m, func(s spelling) bool { return len(s.text) > 1 && s.text[0] == start[0] && s.text[1] == text[0] })
}

// release appends the first held frames to those that are ready.
func (s *Splicer) release(ready []string, count int) []string {
	for _, f := range s.held[:count] {
		for _, p := range slices.Backward(f.pieces) {
			if p.edited != nil {
				f.raw = f.raw[:p.start] + jsondoc.NewString(*p.edited).String() + f.raw[p.end:]
			}
		}

		ready = append(ready, f.raw)
		f.pieces = nil
		f.raw = ""
	}

	s.held = slices.Delete(s.held, 0, count)
	return ready
}

func joined(pieces []*piece) string {
	if len(pieces) == 1 {
		return pieces[0].text[pieces[0].skip:]
	}

	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text[p.skip:])
	}
	return text.String()
}

// startsIn reports whether any text of a frame ends in the start of a secret.
func (m Mask) startsIn(raw string) (found bool) {
	eachValue(raw, `"text"`, func(text string, _, _ int) { found = found || m.unfinished(text) > 0 })
	return found
}

// unfinished returns the length of the longest end of a text that is the start of a secret.
func (m Mask) unfinished(text string) (longest int) {
	for _, s := range m {
		for at := max(len(text)-len(s.text)+1, 0); at < len(text)-longest && s.cover == Masked && len(s.text) >= shortSecret; at++ {
			if text[at] == s.text[0] && strings.HasPrefix(s.text, text[at:]) {
				longest = len(text) - at
			}
		}
	}
	return longest
}

// splice masks a secret that ends in the last of some pieces and began in an earlier one. It returns those that stay open.
func (m Mask) splice(pieces []*piece) []*piece {
	text := joined(pieces)
	last := pieces[len(pieces)-1]
	before := len(text) - len(last.text)
	for _, s := range m {
		if at := strings.Index(text, s.text); at >= 0 && at < before && at+len(s.text) > before && s.cover == Masked && len(s.text) >= shortSecret {
			cut(pieces, at, at+len(s.text))
			text = last.text[last.skip:]
			pieces = pieces[len(pieces)-1:]
			break
		}
	}

	for drop := len(text) - m.unfinished(text); len(pieces) > 0; pieces = pieces[1:] {
		if first := pieces[0]; drop < len(first.text)-first.skip {
			first.skip += drop
			break
		}
		drop -= len(pieces[0].text) - pieces[0].skip
	}

	return pieces
}

// cut takes a stretch out of some pieces' joined text, and leaves the mask in the last.
func cut(pieces []*piece, from, to int) {
	for _, p := range pieces[:len(pieces)-1] {
		length := len(p.text) - p.skip
		if from < length {
			p.drop(length - max(from, 0))
		}
		from = from - length
		to = to - length
	}

	last := pieces[len(pieces)-1]
	last.edited = new(Masked + last.text[to:])
	last.skip = to
}

// eachValue visits the strings that a key has in a frame, with where each is spelt. It sees every frame, so it parses no more than that.
func eachValue(raw, key string, visit func(text string, start, end int)) {
	tail := key[len(key)-3:] // A search stops at each first character, and JSON is full of quotes.
	for at := 0; ; {
		found := strings.Index(raw[at:], tail)
		if found < 0 {
			return
		}

		at += found + len(tail)
		rest, isKey := strings.CutPrefix(pastSpace(raw[at:]), ":")
		rest = pastSpace(rest)
		if !isKey || !strings.HasSuffix(raw[:at], key) || !strings.HasPrefix(rest, `"`) {
			continue
		}

		start := len(raw) - len(rest)
		value := gjson.Parse(rest)
		at = start + len(value.Raw)
		visit(value.Str, start, at)
	}
}

func pastSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}
