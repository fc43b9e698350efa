package run_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/run"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
)

// A stream this long is forgotten as it goes, and has to be recalled to know a replay.
func TestALongStreamThatIsReplayedShowsNothingTwice(t *testing.T) {
	const length = 21_000
	steps := func(count int, then response) response {
		return func(r agenttest.Reply) {
			r.Stream(agenttest.Task("WORKING"))
			for n := range count {
				r.Stream(agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", n))))
			}
			then(r)
		}
	}

	for name, end := range map[string]response{
		"cut":     dropConnection,
		"restart": func(r agenttest.Reply) { <-r.Disconnected },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			answers := map[string]response{
				"SendStreamingMessage": steps(length, end),
				"GetTask":              replies(agenttest.Task("WORKING")),
				"SubscribeToTask":      steps(length+5, streams(agenttest.Status("COMPLETED", ""))),
			}
			agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
				answers[request.Method()](reply)
			})

			r := d.Start(setupFor(agent, run.Stream), say("go"), nil)
			if name == "restart" {
				teamtest.Eventually(t, "the stream", func() bool { return r.Snapshot().Events > length })
				d.restart()
				r = d.reopen(r.ID)
				r.Resume()
			}

			<-r.Done()
			d.restart()
			for _, r := range []*run.Run{r, d.reopen(r.ID)} {
				// The first has no store to read from any more, so only its count is asked for.
				if rows := r.Snapshot().Rows; outcome(r) != "completed [step 21004]" || rows > length+15 {
					t.Fatalf("%s, with %d rows", outcome(r), rows)
				}
			}

			next := 0
			for _, row := range d.rows(d.reopen(r.ID)) {
				if strings.HasPrefix(row.Summary, "step ") {
					if row.Summary != fmt.Sprint("step ", next) {
						t.Fatalf("%s comes in place %d", row.Summary, next)
					}
					next++
				}
			}

			if next != length+5 {
				t.Errorf("%d steps are shown", next)
			}
		})
	}
}

func (d *desk) reopen(id run.ID) *run.Run {
	r, err := d.Open(id)
	if err != nil {
		d.Fatal(err)
	}
	return r
}
