package team

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
)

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
