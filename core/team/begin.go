package team

import (
	"cmp"
	"maps"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
)

// earlyEnd is how a step ends without being sent.
type earlyEnd struct {
	state timeline.State
	note  string
}

func skipBecause(note string) *earlyEnd { return &earlyEnd{state: timeline.Skipped, note: note} }

func failBecause(note string) *earlyEnd { return &earlyEnd{state: stateFailed, note: note} }

// begin begins a step that is ready, or ends it if it cannot be sent. It returns the message to send, if there is one.
func (r *Run) begin(view *View, index int) (message pendingMessage, ok bool) {
	// Preparing may validate against a schema, so it works on a copy, outside the lock.
	j, values := r.copyJob(index)
	prepared, end := r.prepareStep(&j, values, view)
	basis := j.basisOfMessage(r.record.Settled, view)

	r.mu.Lock()
	defer r.mu.Unlock()

	r.needsAdvance = true

	current := &r.record.Jobs[index]
	if !current.standsLike(&j.attempt) {
		return pendingMessage{}, false // It was cancelled meanwhile.
	}

	current.Basis = basis
	if end != nil {
		r.endStep(index, end.state, end.note)
		return pendingMessage{}, false
	}

	current.Begun = true
	current.Unheard = j.unheard()
	current.Start = r.elapsed()
	r.markChanged(index)

	if j.Ask != "" {
		mask := secret.Mask(nil).With(prepared.Outgoing.Secrets...)
		current.Question = mask.Text(prepared.Outgoing.Message.Text())
		return pendingMessage{}, false
	}

	return r.newPendingMessage(index, prepared, false), true
}

// prepareStep makes a job's first message from its values and the results of earlier steps, or says
// why it is not to be sent. The values include passwords, and are nil after a restart.
func (r *Run) prepareStep(j *job, values *jsondoc.Value, view *View) (request.Prepared, *earlyEnd) {
	if end := j.checkPreconditions(view); end != nil {
		return request.Prepared{}, end
	}

	if j.SetupError != "" {
		return request.Prepared{}, failBecause(j.SetupError)
	}

	c := content{metadata: r.metadata, secrets: j.unmasked.secrets, isTextOnly: j.needsOnlyText()}
	c.text, c.request = j.wording(r.record.Background)

	if !c.isTextOnly {
		if values == nil && j.HasPasswords {
			const note = "Its input was not kept when A2A Desk closed, since passwords are never stored"
			return request.Prepared{}, failBecause(note)
		}

		values = cmp.Or(values, j.StoredValues)
		c.secrets = slices.Concat(c.secrets, secret.HiddenIn(values, j.StoredValues))
		c.values = values
		if j.getsSettledValues() {
			c.values = j.withSettled(values, r.record.Settled)
		}
	}

	prepared, err := r.prepareContent(j, &c, view)
	if err != nil {
		note := secret.Mask(nil).With(c.secrets...).Excerpt(err.Error())
		return request.Prepared{}, failBecause("Nothing was sent: " + note)
	}

	return prepared, nil
}

func (r *Run) prepareContent(j *job, c *content, view *View) (request.Prepared, error) {
	if j.unmasked.isMaskedCopy && secret.IsMasked(c.text+c.values.String()) {
		return request.Prepared{}, errOnlyMaskedCopy
	}

	if err := c.take(j, view); err != nil {
		return request.Prepared{}, err
	}

	return j.prepare(*c)
}

// checkPreconditions returns nil if the job can go ahead, given the results of earlier steps.
func (j *job) checkPreconditions(view *View) *earlyEnd {
	when, _ := parseCondition(j.When)

	references := slices.Collect(maps.Values(j.Take))
	references = append(references, when.subject)
	for _, reference := range references {
		if reference == "" || reference.pointer() == statePointer {
			continue
		}

		earlier := view.step(reference.StepID())
		if earlier.State == timeline.Skipped && !slices.Contains(j.Optional, earlier.ID) {
			return skipBecause("It needs " + earlier.Title + ", which was skipped")
		}
	}

	if j.When != "" {
		holds, err := when.evaluate(view.step(when.subject.StepID()))
		if err != nil {
			return failBecause("Its condition could not be tested: " + err.Error())
		}
		if !holds {
			return skipBecause("Not needed, as this does not hold: " + j.When)
		}
	}

	hasResult := func(id string) bool { return view.step(id).State == stateCompleted }
	if j.IsFinal && len(j.Optional) > 0 && !slices.ContainsFunc(j.Needs(), hasResult) {
		if slices.ContainsFunc(j.Optional, func(id string) bool { return view.step(id).IsMissing() }) {
			return &earlyEnd{state: timeline.Blocked, note: "None of the steps that it puts together completed"}
		}
		return skipBecause("It has no results to put together")
	}

	return nil
}
