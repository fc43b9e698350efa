package secret

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
)

// MaxHold is how long a frame that may hold the start of a secret should wait for the next frame.
const MaxHold = 2 * time.Second

// Splicer masks a secret that is echoed a few characters at a time, as a language model would stream it. It holds
// a frame back for as long as its text may be the start of a secret. Its zero value is ready to use.
type Splicer struct {
	held []*heldFrame
	// open has the pieces of text that together may be the start of a secret, by artifact id.
	// The status has the empty id.
	open map[string][]*piece
	// aside has the open pieces that another text came after, such as a thought or a word of progress.
	aside []interrupted
	// lastID is the artifact id of the last frame that was held.
	lastID string
}

// interrupted is the start of a secret that may yet go on.
type interrupted struct {
	pieces []*piece
	// textsLeft is how many more texts may come before it does.
	textsLeft int
}

// These say how many other texts may come between two pieces of a secret. Many words end with a secret's first
// letter or two, and frames take longer to mask while those are kept in mind.
const (
	maxInterruption      = 32
	maxEarlyInterruption = 3
)

type heldFrame struct {
	// raw is empty once the frame has been released.
	raw    string
	pieces []*piece
}

func (f *heldFrame) isReleased() bool { return f.raw == "" }

// IsHolding reports whether any frame is being held back.
func (s *Splicer) IsHolding() bool { return len(s.held) > 0 }

// Feed accepts the next frames and returns those that are ready, in order.
// It leaves a secret that lies within one part to Mask.Apply.
func (s *Splicer) Feed(m Mask, frames []string) []string {
	if len(m) == 0 && !s.IsHolding() {
		return frames
	}
	if s.open == nil {
		s.open = map[string][]*piece{}
	}

	ready := make([]string, 0, len(frames))
	for _, raw := range frames {
		isIdle := len(s.open) == 0 && len(s.aside) == 0 && !s.IsHolding()
		if isIdle && !hasPartialMatch(m, raw) {
			ready = append(ready, raw)
			continue
		}

		open := s.hold(m, raw)
		if len(s.held) == 1 && len(s.aside) == 0 && !isWorthHolding(m, open) {
			ready = s.release(ready, 1)
		} else {
			ready = s.release(ready, s.countFinal(m))
		}
	}

	return ready
}

// hold adds a frame to the held ones and masks any secret that it completes.
// It returns the pieces of the frame's artifact that are still open.
func (s *Splicer) hold(m Mask, raw string) []*piece {
	artifactID := ""
	visitStrings(raw, `"artifactId"`, func(id string, _, _ int) { artifactID = id })

	frame := &heldFrame{raw: raw}
	open := s.open[artifactID]
	visitStrings(raw, `"text"`, func(text string, start, end int) {
		s.ageInterrupted()
		if !continuesSecret(m, open, text) {
			s.setAside(m, open)
			open = s.findContinued(m, artifactID, text)
		}

		p := &piece{frame: frame, start: start, end: end, text: text}
		frame.pieces = append(frame.pieces, p)
		open = append(open, p)
		open = splice(m, open)
	})

	if len(open) == 0 {
		delete(s.open, artifactID)
	} else {
		s.open[artifactID] = open
	}

	s.lastID = artifactID
	s.held = append(s.held, frame)
	return open
}

// setAside keeps the start of a secret in mind. A short one could be completed by chance, so it is not kept.
func (s *Splicer) setAside(m Mask, pieces []*piece) {
	if len(pieces) == 0 || !startsDistinctiveSecret(m, pieces) {
		return
	}

	textsLeft := maxEarlyInterruption
	if isWorthHolding(m, pieces) {
		textsLeft = maxInterruption
	}

	s.aside = append(s.aside, interrupted{pieces: pieces, textsLeft: textsLeft})
}

// ageInterrupted counts a text, and gives up on the secrets that have not gone on in time.
func (s *Splicer) ageInterrupted() {
	kept := s.aside[:0]
	for _, start := range s.aside {
		if start.textsLeft == 0 {
			maskUnfinished(start.pieces)
			continue
		}

		start.textsLeft--
		kept = append(kept, start)
	}

	s.aside = kept
}

// findContinued returns the open pieces that a text goes on from, if they were interrupted, or are in the artifact
// before its own: some agents give each token an artifact.
func (s *Splicer) findContinued(m Mask, artifactID, text string) []*piece {
	if text == "" {
		return nil
	}

	for i, start := range slices.Backward(s.aside) {
		if continuesSecret(m, start.pieces, text) {
			s.aside = slices.Delete(s.aside, i, i+1)
			return start.pieces
		}
	}

	last := s.open[s.lastID]
	if s.lastID != artifactID && continuesSecret(m, last, text) && startsDistinctiveSecret(m, last) {
		return slices.Clone(last) // It may be chance, so their own artifact keeps them too.
	}

	return nil
}

// Flush releases all held frames. It masks the start of a secret, because a model takes longer to stream a long
// token than frames can wait. If the secret is finished later, its rest is masked too.
func (s *Splicer) Flush() []string {
	for pieces := range s.eachOpen {
		maskUnfinished(pieces)
	}

	return s.release(nil, len(s.held))
}

// eachOpen visits each run of pieces that may be the start of a secret.
func (s *Splicer) eachOpen(yield func([]*piece) bool) {
	for _, pieces := range s.open {
		if !yield(pieces) {
			return
		}
	}

	for _, start := range s.aside {
		if !yield(start.pieces) {
			return
		}
	}
}

// countFinal counts the held frames before the first one that may still have to change.
func (s *Splicer) countFinal(m Mask) int {
	count := len(s.held)
	for pieces := range s.eachOpen {
		if !isWorthHolding(m, pieces) {
			continue
		}

		first := slices.IndexFunc(s.held, func(frame *heldFrame) bool {
			return slices.ContainsFunc(pieces, func(p *piece) bool { return p.frame == frame })
		})
		if first >= 0 && first < count {
			count = first
		}
	}
	return count
}

// release applies the edits of the first count held frames, and moves those frames to ready.
func (s *Splicer) release(ready []string, count int) []string {
	for _, frame := range s.held[:count] {
		for _, p := range slices.Backward(frame.pieces) {
			if p.edited != nil {
				quoted := jsondoc.NewString(*p.edited).String()
				frame.raw = frame.raw[:p.start] + quoted + frame.raw[p.end:]
			}
		}

		ready = append(ready, frame.raw)
		frame.pieces = nil
		frame.raw = ""
	}

	s.held = slices.Delete(s.held, 0, count)
	return ready
}
