package host

import (
	"context"
	"iter"
	"net/http"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// lifetime stops and awaits the work that closing an HTTP server leaves running: WebSockets, tasks
// and push notifications. It is no WaitGroup, because a late request may begin during the wait.
type lifetime struct {
	ctx    context.Context
	cancel context.CancelFunc

	changed *sync.Cond
	busy    int
}

func newLifetime() *lifetime {
	ctx, cancel := context.WithCancel(context.Background())
	return &lifetime{ctx: ctx, cancel: cancel, changed: sync.NewCond(new(sync.Mutex))}
}

func (l *lifetime) add(work int) {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()

	l.busy += work
	l.changed.Broadcast()
}

func (l *lifetime) end() {
	l.cancel()
	l.changed.L.Lock()
	defer l.changed.L.Unlock()

	for l.busy > 0 {
		l.changed.Wait()
	}
}

func (l *lifetime) spawn(work func()) {
	l.add(1)
	go func() {
		defer l.add(-1)
		work()
	}()
}

func (l *lifetime) handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.add(1)
		defer l.add(-1)
		next.ServeHTTP(w, r)
	})
}

// mortal ends an executor's tasks with the server, since the SDK detaches them from every context.
type mortal struct {
	a2asrv.AgentExecutor
	life *lifetime
}

func (m mortal) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	m.life.add(1)
	return func(yield func(a2a.Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(m.life.ctx, cancel)()

		for event, err := range m.AgentExecutor.Execute(ctx, request) {
			if !yield(restated(event, disguise), err) {
				return
			}
		}

		if err := m.life.ctx.Err(); err != nil {
			yield(nil, err) // The SDK would wait for a final event.
		}
	}
}

// Cleanup is called once the task's last state is stored. A cancellation, which has no message, calls it too.
func (m mortal) Cleanup(_ context.Context, request *a2asrv.ExecutorContext, _ a2a.SendMessageResult, _ error) {
	if request.Message != nil {
		m.life.add(-1)
	}
}
