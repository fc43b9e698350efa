package demo

import (
	"fmt"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

var (
	problemSlots = slots{whole: "problem"}
	ticketSlots  = slots{whole: "problem", list: "steps"}
	blocksWork   = anyOf(`urgent|outage|down|locked out|cannot|can['’]?t|won['’]?t`)
)

func logTicket(t *task) {
	problem := t.input.Get("problem").Str()
	steps := t.input.Get("steps")
	status := "open"
	priority := "normal"
	switch {
	case t.input.Get("solved").IsTrue():
		status = "resolved"
		priority = "low"
	case blocksWork().MatchString(problem):
		priority = "high"
	}

	t.progress("Looking for a ticket on the same problem", 200*time.Millisecond)
	t.progress("Recording "+human.Count(steps.Len(), "step"), 200*time.Millisecond)
	ticket := fmt.Sprintf("SAMPLE-%04d", diceFor(problem).IntN(10000))
	t.narrate(fmt.Sprintf("## Ticket %s\n\n%s\n\n- Status: **%s**\n- Priority: %s\n- Tried: %s",
		ticket, plain.Replace(human.Line(problem, 200)), status, priority, human.Count(steps.Len(), "step")))

	finish(t, "ticket", struct {
		Ticket     string         `json:"ticket"`
		Status     string         `json:"status"`
		Priority   string         `json:"priority"`
		StepsTried *jsondoc.Value `json:"stepsTried"`
	}{ticket, status, priority, steps})
}
