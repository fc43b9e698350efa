package secret

// Stream masks the frames of one exchange or one run, in order. It learns the secrets that they reveal, and
// catches one that is split across frames. It is not safe for concurrent use.
type Stream struct {
	keeper  *Keeper
	agent   string
	splicer Splicer
}

// NewStream starts a stream of one agent's frames.
func (k *Keeper) NewStream(agent string) *Stream {
	return &Stream{keeper: k, agent: agent}
}

// Feed takes the next frames, and returns masked copies of those that are ready. A frame that may end with
// the start of a secret is held until a later Feed or Flush. If nothing changes, the result is the same slice.
func (s *Stream) Feed(frames []string) []string {
	mayHoldOthers := s.splicer.IsHolding()
	lastPlain := ""
	for _, frame := range frames {
		if mayHoldCredentialAfter(lastPlain, frame) {
			mayHoldOthers = true
			s.keeper.learnReceived(s.agent, frame)
		} else {
			lastPlain = frame
		}
	}

	mask := s.keeper.learnWatched(s.agent, frames)
	return applyToEach(mask, s.splicer.Feed(mask, frames), mayHoldOthers)
}

// Flush returns masked copies of all the frames that are being held.
func (s *Stream) Flush() []string {
	return applyToEach(s.keeper.MaskFor(s.agent), s.splicer.Flush(), true)
}

// IsHolding reports whether any frame is being held.
func (s *Stream) IsHolding() bool { return s.splicer.IsHolding() }

// applyToEach never changes the slice that it is given.
func applyToEach(mask Mask, frames []string, mayHoldOthers bool) []string {
	masked := frames
	for i, frame := range frames {
		copied := mask.apply(frame, mayHoldOthers && mayHoldCredential(frame))
		if copied == frame {
			continue
		}

		if &masked[0] == &frames[0] {
			masked = append([]string(nil), frames...)
		}
		masked[i] = copied
	}

	return masked
}
