package client_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/clocktest"
)

const workingTask = `{"jsonrpc":"2.0","id":"1","result":{"id":"t","status":{"state":"TASK_STATE_WORKING"}}}`

// busyAgent refuses one request for each of its Retry-After values, and then answers with a task.
type busyAgent struct {
	client *client.Client
	target client.Target

	mu sync.Mutex
	// arrivals holds the time of each request, on the client's clock.
	arrivals []time.Duration
}

func startBusyAgent(t *testing.T, fake clock.Clock, status int, retryAfter ...string) *busyAgent {
	t.Helper()
	agent := &busyAgent{client: client.New("test")}
	agent.client.Clock = fake
	start := fake.Now()

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		agent.mu.Lock()
		defer agent.mu.Unlock()

		refused := len(agent.arrivals)
		agent.arrivals = append(agent.arrivals, fake.Since(start))
		if refused == len(retryAfter) {
			_, _ = io.WriteString(w, workingTask)
			return
		}

		if retryAfter[refused] != "" {
			w.Header().Set("Retry-After", retryAfter[refused])
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	t.Cleanup(agent.client.Close)

	agent.target.Interface = card.Interface{URL: server.URL, Binding: card.JSONRPC, Version: "1.0"}
	return agent
}

func (a *busyAgent) call(ctx context.Context, operation protocol.Operation) error {
	_, err := a.client.Task(ctx, a.target, protocol.Call{Operation: operation, TaskID: "t"})
	return err
}

func (a *busyAgent) wantArrivals(t *testing.T, want ...time.Duration) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()

	if !slices.Equal(a.arrivals, want) {
		t.Errorf("the requests came at %v, want %v", a.arrivals, want)
	}
}

// skippingClock returns a clock on which every wait is over at once.
func skippingClock(t *testing.T) *clocktest.Clock {
	fake := clocktest.New()
	go fake.SkipWaits(t.Context().Done())

	return fake
}

func wantRetryHint(t *testing.T, err error, want bool) {
	t.Helper()
	failure := fault.From(err)
	if failure == nil || strings.Contains(failure.Hint, "It asks to be tried again in") != want {
		t.Errorf("got %#v, want a fault whose hint gives the wait: %t", failure, want)
	}
}

func TestAReadWaitsAsLongAsItIsAskedTo(t *testing.T) {
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		agent := startBusyAgent(t, skippingClock(t), status, "2", "60", "0")
		if err := agent.call(t.Context(), protocol.GetTask); err != nil {
			t.Errorf("after status %d: %v", status, err)
		}

		agent.wantArrivals(t, 0, 2*time.Second, 62*time.Second, 62*time.Second+time.Millisecond)
	}
}

func TestAReadIsRetriedThreeTimesAtMost(t *testing.T) {
	agent := startBusyAgent(t, skippingClock(t), http.StatusTooManyRequests, "10", "10", "10", "10")

	wantRetryHint(t, agent.call(t.Context(), protocol.GetTask), true)
	agent.wantArrivals(t, 0, 10*time.Second, 20*time.Second, 30*time.Second)
}

func TestWhatIsNotRetried(t *testing.T) {
	for name, c := range map[string]struct {
		operation  protocol.Operation
		status     int
		retryAfter string
		givesWait  bool
	}{
		"a wait of over a minute":   {protocol.GetTask, http.StatusTooManyRequests, "61", true},
		"no Retry-After":            {protocol.GetTask, http.StatusServiceUnavailable, "", false},
		"an unreadable Retry-After": {protocol.GetTask, http.StatusServiceUnavailable, "soon", false},
		"a fault that will last":    {protocol.GetTask, http.StatusNotFound, "1", false},
		"a call that is not a read": {protocol.CancelTask, http.StatusTooManyRequests, "1", false},
	} {
		t.Run(name, func(t *testing.T) {
			agent := startBusyAgent(t, skippingClock(t), c.status, c.retryAfter)

			wantRetryHint(t, agent.call(t.Context(), c.operation), c.givesWait)
			agent.wantArrivals(t, 0)
		})
	}
}

func TestAReadDoesNotWaitPastItsDeadline(t *testing.T) {
	agent := startBusyAgent(t, skippingClock(t), http.StatusTooManyRequests, "60")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
	defer cancel()

	wantRetryHint(t, agent.call(ctx, protocol.GetTask), true)
	agent.wantArrivals(t, 0)
}

// hookedClock stands still, and calls a function whenever a wait begins.
type hookedClock struct {
	*clocktest.Clock
	onWait func()
}

func (c hookedClock) AfterFunc(d time.Duration, call func()) clock.Timer {
	c.onWait()
	return c.Clock.AfterFunc(d, call)
}

func TestCancellingEndsTheWaitForARetry(t *testing.T) {
	errStopped := errors.New("stopped")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)

	fake := hookedClock{Clock: clocktest.New(), onWait: func() { cancel(errStopped) }}
	agent := startBusyAgent(t, fake, http.StatusTooManyRequests, "30")

	if err := agent.call(ctx, protocol.GetTask); !errors.Is(err, errStopped) {
		t.Errorf("got %v", err)
	}
	agent.wantArrivals(t, 0)
}
