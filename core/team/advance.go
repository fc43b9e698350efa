package team

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
)

// resumeGrace is how long a step has after a restart to show that it met a time that has since passed.
const resumeGrace = 2 * time.Second

const usualFollowUp = "This task is late. How does it stand?"

// poke has the run advanced in the background. It never blocks.
func (r *Run) poke() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.poked = true
	if !r.advancing {
		r.advancing = r.manager.spawn(func() {
			for r.takePoke() {
				r.advance()
			}
		})
	}
}

func (r *Run) takePoke() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.advancing = r.poked
	r.poked = false
	return r.advancing
}

// dispatch is a message that is due.
type dispatch struct {
	place int
	request.Prepared
}

// advance starts what can be started, stores that it has, and only then sends.
func (r *Run) advance() {
	view := r.View()
	var due []dispatch
	for i := range view.Steps {
		if p := &view.Steps[i]; !p.Begun && p.State == timeline.Sending {
			due = append(due, r.begin(&view, i)...)
		}
	}

	due = append(due, r.keepTime()...)
	err := r.save()
	for _, d := range due {
		r.send(d, err)
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	close(r.moved)
	r.moved = make(chan struct{})
}

// begin settles what becomes of a step whose turn has come. It may validate, so it works outside the lock.
func (r *Run) begin(view *View, place int) []dispatch {
	r.mu.Lock()
	j := r.record.Jobs[place]
	given := r.given[place]
	r.mu.Unlock()

	earlier := func(id string) *Progress {
		return &view.Steps[slices.IndexFunc(view.Steps, func(p Progress) bool { return p.ID == id })]
	}
	outcome, note := j.obstacle(earlier)
	var prepared request.Prepared
	if outcome == "" && j.Withheld && given == nil {
		outcome = failed
		note = "Its input was not kept when A2A Desk closed, since a password never is"
	} else if outcome == "" {
		var err error
		prepared, err = r.prepare(&j, view.Request, cmp.Or(given, j.Given), earlier)
		if err != nil {
			outcome = failed
			note = "Nothing was sent: " + err.Error()
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	current := &r.record.Jobs[place]
	r.poked = true
	if current.attempt != j.attempt { // It was cancelled meanwhile.
		return nil
	}

	if outcome != "" {
		r.end(place, outcome, note)
		return nil
	}

	current.Begun = true
	current.Start = r.now()
	r.unsaved = true
	if j.Ask != "" {
		current.Question = prepared.Outgoing.Message.Text()
		return nil
	}

	return []dispatch{r.dispatch(place, prepared, false)}
}

// obstacle says how a step ends without being sent, if it does.
func (j *job) obstacle(earlier func(id string) *Progress) (outcome timeline.State, note string) {
	when, _ := parseCondition(j.When)
	for _, reference := range append(slices.Collect(maps.Values(j.Take)), when.subject) {
		if reference != "" && reference.pointer() != statePointer && earlier(reference.Step()).State == timeline.Skipped {
			return timeline.Skipped, "It needs " + earlier(reference.Step()).Title + ", which was skipped"
		}
	}

	if j.When != "" {
		if holds, err := when.holds(earlier(when.subject.Step())); err != nil {
			return failed, "Its condition could not be tested: " + err.Error()
		} else if !holds {
			return timeline.Skipped, "Not needed, as this does not hold: " + j.When
		}
	}

	if j.Unfit != "" {
		return failed, j.Unfit
	}

	return "", ""
}

// prepare makes a job's first message, from its values and the results of earlier steps.
func (r *Run) prepare(j *job, teamRequest string, values *jsondoc.Value, earlier func(id string) *Progress) (request.Prepared, error) {
	values, err := j.withTaken(values, earlier)
	if err != nil {
		return request.Prepared{}, err
	}

	return j.prepare(cmp.Or(j.Ask, j.Text, teamRequest), values, r.metadata)
}

// followUp makes the message that asks how a late task stands. Its answer is not the skill's result.
func (r *Run) followUp(j *job, task run.Snapshot) (request.Prepared, error) {
	req := j.newRequest(cmp.Or(j.FollowUp, usualFollowUp), r.metadata)
	req.ContextID = task.ContextID
	req.References = []string{task.TaskID}
	if req.Delivery == run.Push {
		req.Delivery = run.Poll
	}

	setup := j.Setup
	setup.Outputs = nil

	return request.Prepare(request.RecipientOf(setup, nil), req)
}

// dispatch links a prepared message to its step.
func (r *Run) dispatch(place int, prepared request.Prepared, followUp bool) dispatch {
	j := &r.record.Jobs[place]
	prepared.Setup.Team = run.Link{Run: r.ID, Step: j.ID, Attempt: j.Number, FollowUp: followUp}

	return dispatch{place: place, Prepared: prepared}
}

// keepTime ends the steps that are past their deadline, asks after those that are late, and sets the alarm for the next.
func (r *Run) keepTime() (due []dispatch) {
	r.mu.Lock()
	defer r.mu.Unlock()

	now := r.now()
	next := time.Duration(math.MaxInt64)
	passed := func(j *job, span yamldoc.Span) bool {
		at := max(j.Start+time.Duration(span), r.resumed)
		if span > 0 && at > now {
			next = min(next, at)
		}
		return span > 0 && at <= now
	}

	for i, p := range r.record.view(r.children, now).Steps {
		j := &r.record.Jobs[i]
		switch {
		case !p.Begun || p.Over():
		case passed(j, j.Deadline):
			r.end(i, failed, "It passed its deadline of "+j.Deadline.String())
			r.stopChildren(i)
			r.poked = true
		case !j.FollowedUp && p.Run != nil && p.State.Active() && !r.record.Canceled && passed(j, j.Late):
			if task := p.Run.Snapshot(); task.TaskID != "" {
				j.FollowedUp = true
				r.unsaved = true

				if prepared, err := r.followUp(j, task); err == nil {
					due = append(due, r.dispatch(i, prepared, true))
				}
			}
		}
	}

	if r.alarm != nil {
		r.alarm.Stop()
	}
	if next < math.MaxInt64 {
		r.alarm = r.manager.clock.AfterFunc(next-now, r.poke)
	}

	return due
}

// save stores the record if it has changed, and tells the manager how the run stands.
func (r *Run) save() error {
	r.mu.Lock()
	view := r.record.view(r.children, r.now())
	asks := view.Count((*Progress).Asks)
	before := r.record.State
	isNews := asks > r.asks || before != view.State && before != "" && !view.State.Active()
	r.record.State = view.State
	r.asks = asks
	copied := r.record
	unsaved := r.unsaved || before != view.State
	copied.Jobs = slices.Clone(copied.Jobs)
	r.unsaved = false
	r.mu.Unlock()

	err := r.manager.keep(r, copied, unsaved, isNews)
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.saveFault = fault.New(fault.Storage, "This team's run could not be saved: %v", err).WithHint("Check the free space in the data folder.")
	}

	return err
}

// send sends nothing that could not be stored as sent, since a restart would send it again.
func (r *Run) send(d dispatch, saveErr error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	switch j := &r.record.Jobs[d.place]; {
	case j.Outcome != "" || j.Number != d.Setup.Team.Attempt:
	case saveErr != nil && !d.Setup.Team.FollowUp:
		r.end(d.place, failed, "Nothing was sent, because that could not be recorded: "+saveErr.Error())
		r.poked = true
	case saveErr != nil:
	case d.Setup.Team.FollowUp:
		r.children[d.place].followUp = r.manager.runs.Start(d.Setup, d.Outgoing, nil)
	default:
		r.children[d.place].main = r.manager.runs.Start(d.Setup, d.Outgoing, nil)
	}
}
