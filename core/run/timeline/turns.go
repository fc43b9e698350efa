package timeline

import (
	"slices"
	"time"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// Turn is one message of a run with all that the agent said to it. Checkpoints store its fields by name.
type Turn struct {
	// Position is that of the message. A run that follows a task which was started elsewhere begins without one.
	answer.Position
	HasMessage bool
	State      State
	// Took is the time from the message until the turn's last event. Like FirstToken, it leaves out the user's time.
	Took time.Duration
	// FirstToken is the time from the message until its answer began. It is zero if there is none.
	FirstToken time.Duration
	// Answer holds only what belongs to this turn, including its token usage.
	Answer answer.Answer
}

// turns remembers what a later turn would hide. Checkpoints store its fields by name.
type turns struct {
	// Earlier holds the turns before the current one, without their artifacts, thoughts and tool calls.
	Earlier []Turn
	Start   answer.Position
	// EventsBefore is the run's count of events at that start.
	EventsBefore int
	// LastNewsAt is when the agent last said something new.
	LastNewsAt time.Duration
	// Waits are the stretches of this turn in which it was for the user to act, such as to sign in.
	Waits []wait
}

type wait struct {
	From time.Duration
	To   time.Duration
}

func (t *turns) addWait(from, to time.Duration) {
	from = max(from, t.Start.At)
	if to <= from {
		return
	}

	// The slice may be shared with a clone of the timeline.
	waits := slices.Clone(t.Waits)
	if last := len(waits) - 1; last >= 0 && waits[last].To == from {
		waits[last].To = to
	} else {
		waits = append(waits, wait{From: from, To: to})
	}
	t.Waits = waits
}

// timeUntil returns the time from the turn's message until a moment, less the waits for the user.
func (t *turns) timeUntil(at time.Duration) time.Duration {
	took := at - t.Start.At
	for _, w := range t.Waits {
		took -= max(min(w.To, at)-w.From, 0)
	}

	return max(took, 0)
}

// endTurn keeps the current turn before a message starts the next. A message that got no event was only an attempt.
func (t *Timeline) endTurn() {
	if t.Events == t.turns.EventsBefore {
		t.Turns = len(t.turns.Earlier)
		return
	}

	turn := t.currentTurn(t.Answer(), false)
	turn.Answer.Results = slices.DeleteFunc(turn.Answer.Results, answer.Result.IsArtifact)
	t.turns.Earlier = append(t.turns.Earlier, turn)
}

func (t *Timeline) startTurn(at answer.Position, sent *protocol.Message) {
	t.said.StartTurn(at, sent, t.Status.Message)

	t.Turns++
	t.turns.Start = at
	t.turns.EventsBefore = t.Events
	t.turns.LastNewsAt = at.At
	t.turns.Waits = nil
}

// currentTurn leaves out the thoughts and the tool calls.
func (t *Timeline) currentTurn(whole answer.Answer, live bool) Turn {
	start := t.turns.Start
	isEarlier := func(result answer.Result) bool { return result.Entry < start.Entry }

	turn := Turn{
		Position:   start,
		HasMessage: t.Turns > 0,
		State:      t.State(live),
		Took:       t.turns.timeUntil(t.turns.LastNewsAt),
		Answer: answer.Answer{
			Brief:    whole.Brief,
			Results:  slices.DeleteFunc(slices.Clone(whole.Results), isEarlier),
			Progress: whole.Progress,
		},
	}
	turn.Answer.Usage = t.said.TurnUsage()

	if t.Events == t.turns.EventsBefore {
		turn.Took = t.turns.timeUntil(t.Elapsed)
	}
	if results := turn.Answer.Results; len(results) > 0 {
		turn.FirstToken = t.turns.timeUntil(results[0].At)
	}

	return turn
}

// AllTurns returns the run's turns, oldest first. Live is as for State. A tool call is in the turn that made it,
// even if its result came in a later one.
func (t *Timeline) AllTurns(live bool) []Turn {
	whole := t.Answer()
	all := append(slices.Clone(t.turns.Earlier), t.currentTurn(whole, live))

	turnOf := func(entry int) *answer.Answer {
		index := len(all) - 1
		for index > 0 && all[index].Entry > entry {
			index--
		}
		return &all[index].Answer
	}

	for _, thought := range whole.Thoughts {
		turn := turnOf(thought.Entry)
		turn.Thoughts = append(turn.Thoughts, thought)
	}
	for _, call := range whole.Tools {
		turn := turnOf(call.Entry)
		turn.Tools = append(turn.Tools, call)
	}

	for _, result := range whole.Results {
		if result.IsArtifact() && result.Entry < t.turns.Start.Entry {
			turn := turnOf(result.Entry)
			turn.Results = append(slices.Clip(turn.Results), result)
		}
	}

	return all
}
