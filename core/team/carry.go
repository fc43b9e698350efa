package team

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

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

// carryOver makes the run of a follow-up, from its steps and what they have from the previous turn.
func (m *Manager) carryOver(rec record, order Order, cast *casting) *Run {
	past := cast.past
	plan := order.withInputIndex()

	count := len(cast.parts)
	rec.Jobs = make([]job, count)
	values := make([]*jsondoc.Value, count)
	children := make([]childRuns, count)

	for i, p := range cast.parts {
		rec.Jobs[i], values[i] = p.newJob(plan, order.Roster)
		if p.past != nil && !p.past.isNewcomer {
			children[i].earlier = p.past.children.earlier
			rec.Jobs[i].forgetIfRestarted(children[i], m.started)
		}
	}

	plan.inheritSecrets(past.plan)
	plan.passwords = append(plan.passwords, passwordsOf(rec.Jobs, values, order.Roster)...)
	for i := range rec.Jobs {
		if j := &rec.Jobs[i]; len(j.Take) > 0 && j.Agent != "" && j.SetupError == "" && !plan.mayGoTo(j.Setup.Target) {
			j.SetupError = errNewOrigin
		}
	}

	rec.mask(plan.passwords, plan.secrets)
	rec.IsFromCards = past.IsFromCards
	rec.Background = past.background()

	before := past.settledFor(rec.Jobs, cast.parts)
	for i, p := range cast.parts {
		rec.Jobs[i].rebase(p.past, before)
	}

	rec.Settled = before.withInput(plan.Input, order.Roster, plan.mask())
	if rec.Request != ChangedValuesText {
		rec.Unclaimed = findUnclaimed(rec.Request, order.Roster, order.Outsiders)
	}

	r := m.newOwnRun(rec, plan, values, order.Metadata)
	r.children = children

	return r
}

// newJob makes the part's job. It also returns the job's true input values, or nil if its passwords are lost.
func (p *part) newJob(plan *Plan, roster Roster) (job, *jsondoc.Value) {
	j, values := job{Step: p.Step}, (*jsondoc.Value)(nil)
	switch {
	case p.role != Left && p.isAsBefore(plan, roster):
		j.Setup, j.Schema, j.MediaType, j.Address = p.past.Setup, p.past.Schema, p.past.MediaType, p.past.Address
		j.card, j.preference, j.sharing = p.past.card, p.past.preference, p.past.sharing
	case p.role != Left:
		j, values = newJob(plan, p.Step, roster)
	case p.past != nil:
		j.Address = p.past.Address
		j.Setup.Skill = p.past.Setup.Skill
		j.IsFinal = p.past.IsFinal
	}

	j.Role, j.Words, j.HasJustLeft = p.role, p.words, p.hasJustLeft

	j.Context = p.context
	if p.past != nil {
		values = j.inherit(p.past, values)
	}

	switch {
	case j.Role == Left:
		j.Outcome, j.Note = timeline.Skipped, j.Reason
	case j.Role == StoodBy || j.IsFinal:
		j.Held = true
	}

	return j, values
}

// isAsBefore reports whether the part's job would be worked out just as it was in the previous turn.
func (p *part) isAsBefore(plan *Plan, roster Roster) bool {
	if p.past == nil || p.member == nil || p.past.isNewcomer || p.past.SetupError != "" || plan.Input.Len() > 0 {
		return false
	}

	isSameTarget := p.past.card != nil && p.past.card == p.member.Card && p.past.preference == p.member.Preference
	return isSameTarget && p.past.Agent == p.Agent && !p.past.IsFinal && !roster.isAmong(p.member, plan.Finally)
}

// inherit gives a job what it had in the previous turn. It returns its values, with this turn's on top.
func (j *job) inherit(past *pastStep, values *jsondoc.Value) *jsondoc.Value {
	// The texts are masked again with the rest of the record.
	j.Ask, j.Text = past.unmasked.ask, past.unmasked.text
	j.FollowUp, j.Said = past.unmasked.followUp, past.unmasked.said
	j.unmasked.isMaskedCopy = past.unmasked.isMaskedCopy

	hasNewPassword := j.HasPasswords
	isSecretNew := hasNewPassword || !jsondoc.Equal(values, secret.Mask(nil).Value(values))
	if isSecretNew && j.Role == StoodBy && !jsondoc.Equal(past.values, overlay(past.values, values)) {
		j.Role = Asked // No digest shows that a secret has changed.
	}

	if past.isNewcomer { // It gets neither the context nor the passwords of the agent before it.
		own := withoutMasked(past.StoredValues)
		j.StoredValues = overlay(own, j.StoredValues)
		j.addOwn(past.Own)
		if j.Role == Asked {
			j.Role = Joined
		}
		j.IsNewcomer = true
		return overlay(own, values)
	}

	j.Context, j.Earlier, j.Missed = past.Context, past.Earlier, past.Missed
	j.StoredValues = overlay(past.StoredValues, j.StoredValues)
	j.HasPasswords = hasNewPassword || past.HasPasswords
	j.HasNewValues = values.Len() > 0
	j.addOwn(past.Own)

	if past.values == nil && past.HasPasswords && !hasNewPassword {
		return nil
	}
	return overlay(cmp.Or(past.values, past.StoredValues), values)
}

// addOwn keeps some more fields from being filled with settled values.
func (j *job) addOwn(fields []string) {
	for _, field := range fields {
		if !slices.Contains(j.Own, field) {
			delete(j.Shares, field)
			j.Own = append(j.Own, field)
		}
	}
}

// forgetIfRestarted drops the context of a demo agent, which lasts only as long as the process that serves it.
func (j *job) forgetIfRestarted(children childRuns, processStart time.Time) {
	if strings.HasPrefix(j.Address, DemoPrefix) && children.earlier != nil &&
		children.earlier.Started.Before(processStart) {
		j.Context = ""
	}
}

// rebase takes a result that stood at the end of the previous turn to rest on the values as they were settled then.
// So it does for an attempt that went wrong, which is not repeated for what others have reported since.
func (j *job) rebase(past *pastStep, settled settledValues) {
	if past == nil {
		return
	}

	rebased := func(basis digests) digests {
		updated := digests{}
		maps.Copy(updated, basis)
		for field, name := range j.Shares {
			if value := settled[name]; value != nil {
				updated[field] = digestOf(value.SortedString())
			}
		}
		return updated
	}

	switch {
	case j.Missed != nil:
		missed := *j.Missed
		missed.Basis = rebased(missed.Basis)
		j.Missed = &missed
	case j.Earlier != nil && past.isCurrent:
		earlier := *j.Earlier
		earlier.Basis = rebased(earlier.Basis)
		j.Earlier = &earlier
	}
}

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
