package team

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
)

// pastTurn is a finished turn, as the next one needs it.
type pastTurn struct {
	record
	steps []pastStep
	// plan is nil if the turn was read from the store.
	plan *Plan
}

// pastStep is a job whose attempt has been retired.
type pastStep struct {
	job
	children childRuns
	// values are its true input values, or nil.
	values *jsondoc.Value
	// isCurrent is set if its result stood at the end of the turn.
	isCurrent bool
	// tookPart is set unless it was skipped.
	tookPart bool
	// member is who has the step now, if anyone does. IsNewcomer is set if that is another agent.
	member     *Specialist
	isNewcomer bool
}

// lookBack returns what the next turn builds on.
func (r *Run) lookBack(roster Roster) *pastTurn {
	r.mu.Lock()
	view := r.viewLocked()
	past := &pastTurn{record: r.record, plan: r.plan}
	past.Jobs = slices.Clone(past.Jobs)
	children, values := slices.Clone(r.children), slices.Clone(r.values)
	r.mu.Unlock()

	for i, j := range past.Jobs {
		step := &view.Steps[i]

		// A member that wanted nothing to do with the request has not taken part.
		isPassedOver := step.State == stateRejected && j.Earlier == nil && j.Role != StoodBy
		if isPassedOver && (past.IsFromCards || j.Role == Joined) {
			j.Role = Left
		}

		if j.Basis == nil && j.Begun { // It was stored before teams held conversations.
			j.Basis = j.digestInput(nil, &view)
		}

		before := pastStep{job: j, children: children[i], values: values[i]}
		before.isCurrent = step.State == stateCompleted && !past.Canceled
		before.tookPart = step.State != timeline.Skipped
		before.remember(step, past.Turn)
		before.findMember(roster)
		past.steps = append(past.steps, before)
	}

	return past
}

// remember retires the step's attempt.
func (p *pastStep) remember(step *Progress, turn int) {
	wasMeant := p.isAddressed() && !step.Declined
	if wasMeant {
		p.unmasked.said = cmp.Or(p.unmasked.request, p.unmasked.said)
	}

	if p.Earlier != nil && p.Earlier.Run != 0 && p.children.earlier == nil {
		p.Earlier = nil
		p.Missed = &missedAttempt{State: timeline.Interrupted, Note: lostResultNote, Basis: p.Basis}
	}

	// One that was never sent is still to be done, unless it was the user who stopped it.
	wentWrong := step.CanRetry() && !p.IsCarried && (p.Begun || wasMeant || p.ChangedFields != nil)
	switch {
	case wentWrong:
		note := strings.TrimSuffix(fmt.Sprintf("Not done in turn %d: %s", turn, step.Note), ": ")
		p.Missed = &missedAttempt{State: step.State, Note: note, Basis: p.Basis}
		p.Missed.IsFollowUp = wasMeant && p.Role == Asked && step.State != stateCanceled
	case wasMeant && step.State == timeline.Blocked:
		p.Earlier = nil // It has yet to hear the request, so its result is out of date.
	}

	p.retire(step, &p.children, turn)
}

// findMember finds who has the step in a roster: the same agent under any name, or else any agent under that name.
func (p *pastStep) findMember(roster Roster) {
	if p.Agent == "" {
		return
	}

	p.member = roster.Find(p.Agent)
	if p.member == nil || !p.isOf(p.member) {
		p.member = cmp.Or(roster.index().byAddress()[p.Address], p.member)
	}

	p.isNewcomer = p.member != nil && !p.isOf(p.member)
}

// isOf reports whether the job was made for a specialist's agent.
func (j *job) isOf(s *Specialist) bool {
	if j.Setup.AgentID != "" && s.AgentID != "" {
		return j.Setup.AgentID == s.AgentID
	}
	return j.Address == "" || j.Address == s.storedAddress()
}

func (m *Member) storedAddress() string { return secret.Mask(nil).Text(m.PublicAddress()) }

// settledFor returns the turn's settled values, with any that only a new step has a field for.
func (p *pastTurn) settledFor(jobs []job, parts []*part) settledValues {
	missing := wantedNames(jobs)
	known := wantedNames(p.Jobs)
	maps.DeleteFunc(missing, func(name string, _ bool) bool { return known[name] || p.Settled[name] != nil })
	if len(missing) == 0 {
		return p.Settled
	}

	settled := settledValues{}
	maps.Copy(settled, p.Settled)

	for i, part := range parts {
		if part.past == nil || part.past.Earlier == nil || part.role == Left {
			continue
		}

		output := part.past.earlierProgress(part.past.children).maskedOutput()
		values := jobs[i].reported(output)
		for field, name := range jobs[i].Shares {
			values[name] = cmp.Or(values[name], part.past.StoredValues.Get(field))
		}

		for name, value := range values {
			if missing[name] && settled[name] == nil && value != nil && !secret.IsMasked(value.String()) {
				settled[name] = value
			}
		}
	}

	return settled
}

// These bound what a member with no input schema is told of the conversation when it joins.
const (
	maxBackground     = 6
	maxBackgroundLine = 500
)

// background returns the requests up to this turn's: the first, and the latest.
func (p *pastTurn) background() []string {
	requests := p.Background
	if !p.FitsNobody && p.Request != "" && p.Request != ChangedValuesText && !secret.IsMasked(p.Request) {
		requests = append(slices.Clip(requests), human.Line(p.Request, maxBackgroundLine))
	}

	if len(requests) > maxBackground {
		requests = slices.Delete(slices.Clone(requests), 1, 2)
	}

	return requests
}
