package host

import (
	"context"
	"net/http"
	"sync"
)

// lifetime cancels and waits for the work that closing an HTTP server leaves running: WebSockets, tasks and push
// notifications. It does not use a WaitGroup, because a late request may begin during the wait.
type lifetime struct {
	ctx    context.Context
	cancel context.CancelFunc

	changed *sync.Cond
	running int
}

func newLifetime() *lifetime {
	ctx, cancel := context.WithCancel(context.Background())
	return &lifetime{ctx: ctx, cancel: cancel, changed: sync.NewCond(new(sync.Mutex))}
}

// add changes the count of running work.
func (l *lifetime) add(delta int) {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()

	l.running += delta
	l.changed.Broadcast()
}

// end cancels the context, and waits until no work is running.
func (l *lifetime) end() {
	l.cancel()

	l.changed.L.Lock()
	defer l.changed.L.Unlock()

	for l.running > 0 {
		l.changed.Wait()
	}
}

// spawn runs work in a goroutine that end waits for.
func (l *lifetime) spawn(work func()) {
	l.add(1)
	go func() {
		defer l.add(-1)
		work()
	}()
}

// trackRequests makes end wait for the requests in progress.
func (l *lifetime) trackRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.add(1)
		defer l.add(-1)

		next.ServeHTTP(w, r)
	})
}
