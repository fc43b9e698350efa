package run

// Everything that a Run returns is a masked copy, except through the methods in this file. They are for code that
// acts on what the agent sent: following the task, passing a value on, checking it, or saving a file.

import (
	"slices"

	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// trueTimelineLocked returns the fold of the true entries.
func (r *Run) trueTimelineLocked() *timeline.Timeline {
	if r.unmasked != nil {
		return r.unmasked
	}

	return &r.timeline
}

// UnmaskedTotals returns the task's true ids and status.
func (r *Run) UnmaskedTotals() timeline.Totals { return r.progress().Totals }

// UnmaskedAnswer is like Answer, with the true values.
func (r *Run) UnmaskedAnswer() answer.Answer {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.trueTimelineLocked().Answer()
}

// UnmaskedQuestion returns the true question of a task that waits, or nil.
func (r *Run) UnmaskedQuestion() *protocol.Message {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.trueTimelineLocked().Brief().Question
}

// Unmask returns the true form of one of the run's results, or the result itself if there is no other.
func (r *Run) Unmask(result answer.Result) answer.Result {
	if !hasMask(result.Parts) {
		return result
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	if r.unmasked == nil {
		return result
	}

	if unmasked, found := r.unmasked.Counterpart(result); found {
		return unmasked
	}
	return result
}

func hasMask(parts []protocol.Part) bool {
	for _, part := range parts {
		if secret.IsMasked(part.Content) {
			return true
		}
	}

	return false
}

// WithoutCredentials masks only our own credentials and any other given secrets in some true parts, for passing them
// on to someone else.
func (r *Run) WithoutCredentials(parts []protocol.Part, others ...string) []protocol.Part {
	credentials := r.manager.client.Accounts.For(r.Setup.Target.AccountID).Secrets()
	mask := secret.Mask(nil).With(credentials...).With(others...)

	masked := slices.Clone(parts)
	for i := range masked {
		part := &masked[i]
		if part.Kind == protocol.FilePart {
			part.Content = mask.OnlyDistinctive().ApplyKnown(part.Content)
		} else {
			part.Content = mask.ApplyKnown(part.Content)
		}
	}

	return masked
}

// HasOnlyMaskedCopy reports whether true values were lost, because the run has been read back from the store.
// The unmasked methods then return masks too.
func (r *Run) HasOnlyMaskedCopy() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.lostTrueValues
}

// Mask returns the mask that hides the agent's secrets.
func (r *Run) Mask() secret.Mask {
	return r.manager.secrets().MaskFor(r.Setup.AgentKey())
}
