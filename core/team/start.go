package team

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/tracecontext"
)

// Order is a plan to carry out, with the team that is to do it.
type Order struct {
	TeamID string
	Team   string
	// Plan is as it was written, and gets the values of its variables from the Environment.
	Plan
	Environment Environment
	Roster      Roster
	// Outsiders are offered for a part of the request that no member takes.
	Outsiders OutsiderFinder
	// Metadata is JSON to send with every message, or empty.
	Metadata string
	// Trace is set for a request that the team is serving. Otherwise the run heads a new trace.
	Trace tracecontext.Sender
}

// Start checks a plan, and carries it out in the background, as the first turn of a conversation.
// It may compile and validate schemas.
func (m *Manager) Start(order Order) (*Run, error) {
	r, err := m.prepare(order, nil)
	if err != nil {
		return nil, err
	}

	return m.activate(r), nil
}

// prepare makes the run of a plan that builds on nothing. After is the turn before it, if there is one.
func (m *Manager) prepare(order Order, after *Summary) (*Run, error) {
	began := m.clock.Now()
	writtenRequest := order.Request

	var err error
	order.Plan, err = order.Environment.expand(order.Plan, order.Roster)
	if err != nil {
		return nil, err
	}
	if err := order.Check(order.Roster); err != nil {
		return nil, order.mask().Error(order.withSuggestions(err))
	}

	rec := order.newRecord(writtenRequest, began.Add(-order.PlanningTime), after)
	plan := order.withInputIndex()

	var jobValues []*jsondoc.Value
	steps, _ := sortByDependency(order.Steps)
	for _, step := range steps {
		j, values := newJob(plan, step, order.Roster)
		j.Held = j.IsFinal
		rec.Jobs = append(rec.Jobs, j)
		jobValues = append(jobValues, values)
	}

	plan.passwords = passwordsOf(rec.Jobs, jobValues, order.Roster)
	rec.mask(plan.passwords, plan.secrets)
	rec.Settled = rec.Settled.withInput(plan.Input, order.Roster, plan.mask())

	rec.IsFromCards = plan.isFromCards
	if plan.isFromCards {
		rec.Unclaimed = findUnclaimed(rec.Request, order.Roster, order.Outsiders)
	}

	return m.newOwnRun(rec, plan, jobValues, order.Metadata), nil
}

// newRecord starts the record of an order whose variables have been put in.
func (o *Order) newRecord(writtenRequest string, started time.Time, after *Summary) record {
	rec := record{NeedsReview: true, Summary: Summary{
		ID:          newID(),
		TeamID:      o.TeamID,
		Team:        o.Team,
		Request:     o.Request,
		Started:     started,
		Environment: o.Environment.Name,
	}}

	if writtenRequest != o.Request {
		rec.WrittenRequest = writtenRequest
	}
	if after != nil {
		rec.Conversation = after.Conversation
		rec.Turn = after.Turn + 1
	}
	rec.fillIn()
	rec.Trace = cmp.Or(o.Trace, tracecontext.NewSender(cmp.Or(o.Team, "Team")))

	for _, s := range o.Roster {
		if !o.Roster.isAmong(o.Roster.Find(s.Name), o.Finally) {
			rec.Members = append(rec.Members, s.Name)
		}
	}

	return rec
}

// newOwnRun makes the run of a new record, which this process is to carry out.
func (m *Manager) newOwnRun(rec record, plan *Plan, values []*jsondoc.Value, metadata string) *Run {
	rec.Planned = m.clock.Since(rec.Started)

	r := m.newRun(rec)
	r.plan = plan
	r.values = values
	r.metadata = metadata
	r.control.release, _ = m.claim(rec.ID) // No other process knows the id.

	return r
}

// newID returns an id that sorts after all earlier ones.
func newID() string { return uuid.Must(uuid.NewV7()).String() }
