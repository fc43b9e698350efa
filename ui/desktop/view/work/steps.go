package work

import (
	"cmp"
	"fmt"
	"slices"

	"a2adesk/core/run/answer"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/content"
)

// StepID identifies a thought or a tool call within a run.
type StepID struct {
	Entry int
	// index tells apart the steps of one entry.
	index int
}

// Step is a thought or a tool call.
type Step struct {
	ID StepID
	// One of these is nil.
	Thought *answer.Thought
	Call    *answer.ToolCall
}

// StepsOf returns an answer's thoughts and tool calls in the order in which they began.
func StepsOf(said *answer.Answer) []Step {
	var steps []Step
	for i := range said.Thoughts {
		steps = append(steps, Step{ID: StepID{Entry: said.Thoughts[i].Entry}, Thought: &said.Thoughts[i]})
	}
	for i := range said.Tools {
		steps = append(steps, Step{ID: StepID{Entry: said.Tools[i].Entry}, Call: &said.Tools[i]})
	}

	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.ID.Entry, b.ID.Entry) })
	for i := 1; i < len(steps); i++ {
		if steps[i].ID.Entry == steps[i-1].ID.Entry {
			steps[i].ID.index = steps[i-1].ID.index + 1
		}
	}

	return steps
}

// StepState is how a step is shown.
type StepState struct {
	IsOpen bool
	// IsActive is set while the step may still be going on.
	IsActive bool
}

// Step shows a step on one line and, if it is open, in full.
func (c *Cache) Step(step Step, state StepState, toggle func()) kit.View {
	key := Key{Kind: "step", Entry: step.ID.Entry, Index: step.ID.index}

	if call := step.Call; call != nil {
		key.Size = int64(len(call.Result))
		key.Variant = fmt.Sprint(state, call.Approval)

		return c.View(key, func() kit.View { return toolCallView(call, state.IsActive, state.IsOpen, toggle) })
	}

	var text kit.View
	if state.IsOpen {
		text = c.thoughtText(step, state.IsActive)
	}
	if state.IsOpen && !state.IsActive {
		key.Size = int64(len(step.Thought.Text))
	}

	label := thoughtLabel(step.Thought, state.IsActive)
	key.Variant = fmt.Sprint(state, label)

	return c.View(key, func() kit.View { return thoughtView(label, text, toggle) })
}

func (c *Cache) thoughtText(step Step, isActive bool) kit.View {
	text := step.Thought.Text
	key := Key{Kind: "thought", Entry: step.ID.Entry, Index: step.ID.index}
	if isActive {
		return c.growing(key, text, true)
	}

	key.Kind = "whole thought"
	key.Size = int64(len(text))

	return c.View(key, func() kit.View { return content.Markdown(text) })
}
