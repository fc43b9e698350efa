package host

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// maxStretchedPause is how much of the time between two events is stretched. A task that already takes minutes
// would otherwise miss its deadline.
const maxStretchedPause = 500 * time.Millisecond

// Control stops, starts and slows one of a server's agents, while the others go on. It is safe for concurrent use.
type Control struct {
	mu sync.Mutex
	// running ends when the agent is stopped.
	running context.Context
	stop    context.CancelFunc
	// slowdown is how many times longer than usual the agent takes.
	slowdown int
	// repaced is closed and replaced when the slowdown changes.
	repaced chan struct{}
}

// NewControl returns the control of an agent that runs at its usual speed.
func NewControl() *Control {
	c := &Control{slowdown: 1, repaced: make(chan struct{})}
	c.running, c.stop = context.WithCancel(context.Background())

	return c
}

// SetStopped stops or starts the agent. Stopping fails the tasks that it is working on. After that it hangs up on
// every request, even for its card.
func (c *Control) SetStopped(stopped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if stopped {
		c.stop()
	} else if c.running.Err() != nil {
		c.running, c.stop = context.WithCancel(context.Background())
	}
}

// IsStopped reports whether the agent is stopped.
func (c *Control) IsStopped() bool { return c.whileRunning().Err() != nil }

func (c *Control) whileRunning() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.running
}

// SetSlowdown makes the agent's tasks take some times longer, including those that it is working on.
func (c *Control) SetSlowdown(times int) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.slowdown = max(times, 1)
	close(c.repaced)
	c.repaced = make(chan struct{})
}

// stretch waits for as long as the slowdown adds to a pause that has just ended, or until the context ends.
func (c *Control) stretch(ctx context.Context, pause time.Duration) {
	began := time.Now()

	for {
		c.mu.Lock()
		added := min(pause, maxStretchedPause) * time.Duration(c.slowdown-1)
		repaced := c.repaced
		c.mu.Unlock()

		if added == 0 {
			return
		}

		select {
		case <-repaced:
		case <-ctx.Done():
			return
		case <-time.After(added - time.Since(began)):
			return
		}
	}
}

// Apply returns the agent under this control.
func (c *Control) Apply(agent Agent) Agent {
	controlled := agent
	if agent.Executor != nil {
		controlled.Executor = controlledExecutor{AgentExecutor: agent.Executor, control: c}
	}

	controlled.Middleware = func(next http.Handler) http.Handler {
		if agent.Middleware != nil {
			next = agent.Middleware(next)
		}
		return c.hangUpWhileStopped(agent, next)
	}

	return controlled
}

func (c *Control) hangUpWhileStopped(agent Agent, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !agent.isAddressedBy(r) {
			next.ServeHTTP(w, r)
			return
		}

		running := c.whileRunning()
		if running.Err() != nil {
			panic(http.ErrAbortHandler) // This is how a handler drops its connection.
		}

		// Any other request ends by itself, once its task has failed.
		if r.Header.Get("Upgrade") != "" {
			ctx, release := endingWith(r.Context(), running)
			defer release()
			r = r.WithContext(ctx)
		}

		next.ServeHTTP(w, r)
	})
}

func (a Agent) isAddressedBy(r *http.Request) bool {
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
		return a.offersGRPC() // Only one agent of a server may.
	}

	return strings.HasPrefix(r.URL.Path+"/", "/"+a.Path+"/")
}

// endingWith returns a context that also ends when another does.
func endingWith(ctx, other context.Context) (both context.Context, release func()) {
	both, cancel := context.WithCancel(ctx)
	stopWatching := context.AfterFunc(other, cancel)

	return both, func() {
		stopWatching()
		cancel()
	}
}

type controlledExecutor struct {
	a2asrv.AgentExecutor
	control *Control
}

func (e controlledExecutor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		running := e.control.whileRunning()
		ctx, release := endingWith(ctx, running)
		defer release()

		hasTask := request.StoredTask != nil
		lastEvent := time.Now()

		for event, err := range e.AgentExecutor.Execute(ctx, request) {
			e.control.stretch(ctx, time.Since(lastEvent))
			if running.Err() != nil {
				break
			}
			if !yield(event, err) {
				return
			}

			hasTask = true
			lastEvent = time.Now()
		}

		if running.Err() == nil {
			return
		}
		if hasTask || yield(a2a.NewSubmittedTask(request, request.Message), nil) {
			reason := a2a.NewMessageForTask(a2a.MessageRoleAgent, request, a2a.NewTextPart("The agent was stopped."))
			yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateFailed, reason), nil)
		}
	}
}
