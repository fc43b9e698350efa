package demo

import (
	"encoding/json"
	"strings"
	"time"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/itinerary"
)

// planner is the Itinerary agent. It remembers each context's last plan, to say what has changed.
type planner struct {
	plans memory[itinerary.Request]
}

func (p *planner) plan(t *task) {
	last := p.plans.get(t.request.ContextID)
	request := itinerary.Request{Before: last.Parts, Today: trip.DateOf(time.Now())}
	if err := json.Unmarshal([]byte(t.input.String()), &request.Parts); err != nil {
		t.reject("The results could not be read: " + err.Error())
		return
	}

	if request.Parts.IsEmpty() {
		request.Parts = last.Parts
	}
	if request.Parts.IsEmpty() {
		t.reject("I make a plan from the results of Flights, Hotels, Car rental and Weather, and was given none.")
		return
	}

	t.progress("Putting the days in order", 120*time.Millisecond)
	plan := itinerary.New(request)
	p.plans.set(t.request.ContextID, request)

	t.streamSummary(strings.Join(plan.Markdown(), "\n\n"))
	t.sendFile("trip.ics", "text/calendar", plan.Calendar(sampleNote))
	finish(t, "itinerary", plan)
}
