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
}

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
		isIdle := len(s.open) == 0 && !s.IsHolding()
		if isIdle && !hasPartialMatch(m, raw) {
			ready = append(ready, raw)
			continue
		}

		open := s.hold(m, raw)
		if len(s.held) == 1 && !isWorthHolding(m, open) {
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
		// The usual case: a word happened to end with the first letter of a secret.
		if len(open) == 1 && !mayContinueSecret(m, open[0], text) {
			open = open[:0]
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

	s.held = append(s.held, frame)
	return open
}

// Flush releases all held frames. It masks the start of a secret, because a model takes longer to stream a long
// token than frames can wait. If the secret is finished later, its rest is masked too.
func (s *Splicer) Flush() []string {
	for _, pieces := range s.open {
		maskUnfinished(pieces)
	}

	return s.release(nil, len(s.held))
}

// countFinal counts the held frames before the first one that may still have to change.
func (s *Splicer) countFinal(m Mask) int {
	count := len(s.held)
	for _, pieces := range s.open {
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
