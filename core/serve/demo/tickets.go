package demo

import (
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

var (
	ticketSlots   = slots{wholeText: "problem", list: "steps"}
	urgentProblem = anyWordPattern(`urgent|outage|down|locked out|cannot|can['’]?t|won['’]?t`)
)

type ticket struct {
	ID         string         `json:"ticket"`
	Status     string         `json:"status"`
	Priority   string         `json:"priority"`
	StepsTried *jsondoc.Value `json:"stepsTried"`
}

func logTicket(t *task) {
	problem := t.input.Get("problem").Str()
	logged := ticket{
		ID:         sampleID(problem),
		Status:     "open",
		Priority:   "normal",
		StepsTried: t.input.Get("steps"),
	}

	if t.input.Get("solved").IsTrue() {
		logged.Status = "resolved"
		logged.Priority = "low"
	} else if urgentProblem().MatchString(problem) {
		logged.Priority = "high"
	}

	stepCount := human.Count(logged.StepsTried.Len(), "step")
	t.progress("Looking for a ticket on the same problem", 200*time.Millisecond)
	t.progress("Recording "+stepCount, 200*time.Millisecond)

	description := escapeMarkdown(human.Line(problem, 200))
	t.streamSummary(fmt.Sprintf("## Ticket %s\n\n%s\n\n- Status: **%s**\n- Priority: %s\n- Tried: %s",
		logged.ID, description, logged.Status, logged.Priority, stepCount))
	finish(t, "ticket", logged)
}
