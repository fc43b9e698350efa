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
	// Took is the time from the message until the turn's last event.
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
}

// currentTurn leaves out the thoughts and the tool calls.
func (t *Timeline) currentTurn(whole answer.Answer, live bool) Turn {
	start := t.turns.Start
	isEarlier := func(result answer.Result) bool { return result.Entry < start.Entry }

	turn := Turn{
		Position:   start,
		HasMessage: t.Turns > 0,
		State:      t.State(live),
		Took:       max(t.turns.LastNewsAt-start.At, 0),
		Answer: answer.Answer{
			Brief:    whole.Brief,
			Results:  slices.DeleteFunc(slices.Clone(whole.Results), isEarlier),
			Progress: whole.Progress,
		},
	}
	turn.Answer.Usage = t.said.TurnUsage()

	if t.Events == t.turns.EventsBefore {
		turn.Took = t.Elapsed - start.At
	}
	if results := turn.Answer.Results; len(results) > 0 {
		turn.FirstToken = max(results[0].At-start.At, 0)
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
