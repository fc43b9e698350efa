package conversation

import (
	"a2adesk/core/run"
	"a2adesk/ui/desktop/view/transcript"
)

// Selection is the turn whose timeline is beside the thread.
type Selection struct {
	// Run is nil if there is no turn.
	Run *run.Run
	// Number counts the conversation's turns from 1.
	Number int
	// Entry is where the turn starts in the run. It is zero unless the user picked a later turn of the run.
	Entry int
	// IsRequested is set if the user has asked to see the timeline, and IsPicked if they have at least clicked the turn.
	IsRequested bool
	IsPicked    bool
}

// selector keeps track of the selected turn. That is the newest, unless the user has picked another.
type selector struct {
	thread *Thread
	// picked is nil while the selection follows the newest turn.
	picked *turnView
	// announced is what the host was last told, without how it came about.
	announced Selection
}

func (s *selector) current() *turnView {
	if s.picked != nil {
		return s.picked
	}

	return s.newest()
}

func (s *selector) newest() *turnView {
	newest := s.thread.newest
	if newest == nil || len(newest.turns) == 0 {
		return nil
	}

	return newest.turns[len(newest.turns)-1]
}

func (s *selector) followNewest() {
	s.setPicked(nil)
	s.announce()
}

// pick selects a turn on the user's behalf.
func (s *selector) pick(turn *turnView, isRequested bool) {
	if turn == s.newest() {
		s.setPicked(nil)
	} else {
		s.setPicked(turn)
	}

	selection := s.selection()
	s.announced = selection

	selection.Entry = turn.turn.Entry
	selection.IsPicked = true
	selection.IsRequested = isRequested
	s.thread.host.Inspect(selection)
}

func (s *selector) setPicked(turn *turnView) {
	if s.picked != nil {
		transcript.Highlight(s.picked.Box, false)
	}

	s.picked = turn
	if turn != nil {
		transcript.Highlight(turn.Box, true)
	}
}

func (s *selector) forgetDeleted() {
	if s.picked != nil && indexOf(&s.thread.stored, s.picked.owner.id) < 0 {
		s.setPicked(nil)
	}
}

// announce tells the host of the selection, if that has changed.
func (s *selector) announce() {
	if selection := s.selection(); selection != s.announced {
		s.announced = selection
		s.thread.host.Inspect(selection)
	}
}

func (s *selector) selection() Selection {
	owner := s.thread.newest
	if owner == nil {
		return Selection{}
	}

	number := max(len(owner.turns), 1) // A run that has just been sent has no views yet.
	if s.picked != nil {
		owner = s.picked.owner
		number = s.picked.index + 1
	}

	for i := range s.thread.stored.Runs {
		earlier := &s.thread.stored.Runs[i]
		if earlier.ID == owner.id {
			break
		}
		number += max(earlier.Turns, 1)
	}

	return Selection{Run: owner.run, Number: number}
}
