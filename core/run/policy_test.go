package run_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/clocktest"
)

// timedRun is a polled run whose waits were skipped.
type timedRun struct {
	*run.Run
	// calls holds when the agent was called, from the start of the run.
	calls []time.Duration
}

// pollSkippingWaits follows a task whose agent answers according to the time that has passed.
func pollSkippingWaits(t *testing.T, answer func(elapsed time.Duration, reply agenttest.Reply)) timedRun {
	t.Helper()

	clock := clocktest.New()
	began := clock.Now()

	var mu sync.Mutex
	var timed timedRun
	agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		mu.Lock()
		defer mu.Unlock()

		timed.calls = append(timed.calls, clock.Since(began))
		answer(clock.Since(began), reply)
	})

	d := newDesk(t)
	d.client.Clock = clock
	r := d.Start(setupFor(agent, run.Poll), say("go"), nil)
	clock.SkipWaits(r.Done())

	mu.Lock()
	defer mu.Unlock()

	timed.Run = r
	return timed
}

func (r timedRun) longestPause() time.Duration {
	var longest time.Duration
	for i := 1; i < len(r.calls); i++ {
		longest = max(longest, r.calls[i]-r.calls[i-1])
	}

	return longest
}

func TestATaskOfADayIsPolledLessAndLessOftenButEveryFiveMinutes(t *testing.T) {
	r := pollSkippingWaits(t, func(elapsed time.Duration, reply agenttest.Reply) {
		if elapsed < 24*time.Hour {
			reply.Result(agenttest.Task("WORKING"))
		} else {
			reply.Result(agenttest.TaskWithArtifact("COMPLETED", "done"))
		}
	})

	if got := outcome(r.Run); got != "completed [done]" {
		t.Errorf("the run is %s", got)
	}
	if r.calls[1] != 200*time.Millisecond || r.longestPause() != 5*time.Minute || len(r.calls) > 600 {
		t.Errorf("%d calls, the second at %s, at most %s apart", len(r.calls), r.calls[1], r.longestPause())
	}
}

func TestAnOutageIsWaitedOutForATenthOfTheTasksAge(t *testing.T) {
	const age = 5 * time.Hour

	for outage, want := range map[time.Duration]string{25 * time.Minute: "completed", 40 * time.Minute: "interrupted"} {
		r := pollSkippingWaits(t, func(elapsed time.Duration, reply agenttest.Reply) {
			switch {
			case elapsed < age:
				reply.Result(agenttest.Task("WORKING"))
			case elapsed < age+outage:
				reply.Respond(http.StatusServiceUnavailable, "down")
			default:
				reply.Result(agenttest.Task("COMPLETED"))
			}
		})

		if got := outcome(r.Run); !strings.HasPrefix(got, want) {
			t.Errorf("after an outage of %s the run is %s, want %s", outage, got, want)
		}
	}
}

func TestRetryAfterIsObeyedWhilePolling(t *testing.T) {
	r := pollSkippingWaits(t, func(elapsed time.Duration, reply agenttest.Reply) {
		switch {
		case elapsed == 0:
			reply.Result(agenttest.Task("WORKING"))
		case elapsed < time.Second:
			reply.Header().Set("Retry-After", "90")
			reply.Respond(http.StatusTooManyRequests, "slow down")
		default:
			reply.Result(agenttest.Task("COMPLETED"))
		}
	})

	if len(r.calls) != 3 || r.longestPause() != 90*time.Second || !strings.HasPrefix(outcome(r.Run), "completed") {
		t.Errorf("the calls were at %v, and the run is %s", r.calls, outcome(r.Run))
	}
}
