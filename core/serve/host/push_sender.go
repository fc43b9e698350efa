package host

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"a2adesk/core/base/origin"
)

const (
	pushTimeout = 2 * time.Second
	// maxQueuedPushes is how many notifications may wait for one webhook. The oldest are dropped first, so the
	// task's outcome is always sent.
	maxQueuedPushes = 256
)

type notification struct {
	url    string
	header http.Header
	body   string
}

// pushSender delivers each webhook's notifications in order and in the background, so that a slow webhook
// delays neither its task nor another webhook. It never retries.
type pushSender struct {
	lifetime *lifetime
	client   *http.Client

	mu sync.Mutex
	// queues has a webhook as a key for as long as a goroutine is delivering to it.
	queues map[webhookID][]notification
}

func newPushSender(lifetime *lifetime) *pushSender {
	dialer := &net.Dialer{Control: requireLoopback}
	client := &http.Client{
		Timeout:       pushTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
	}

	return &pushSender{lifetime: lifetime, client: client, queues: map[webhookID][]notification{}}
}

// requireLoopback checks the address that a name resolved to, since DNS may answer for a name under .localhost.
func requireLoopback(_, address string, _ syscall.RawConn) error {
	ip, _, _ := net.SplitHostPort(address)
	if !origin.IsLoopback(ip) {
		return fmt.Errorf("%s is not on this machine", address)
	}
	return nil
}

func (s *pushSender) enqueue(webhook webhookID, n notification) {
	s.mu.Lock()
	defer s.mu.Unlock()

	queue, isDelivering := s.queues[webhook]
	if len(queue) >= maxQueuedPushes {
		queue = queue[1:]
	}
	s.queues[webhook] = append(queue, n)

	if !isDelivering {
		s.lifetime.spawn(func() { s.drain(webhook) })
	}
}

func (s *pushSender) drain(webhook webhookID) {
	for {
		n, ok := s.dequeue(webhook)
		if !ok {
			return
		}
		s.deliver(n)
	}
}

func (s *pushSender) dequeue(webhook webhookID) (notification, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	queue := s.queues[webhook]
	if len(queue) == 0 {
		delete(s.queues, webhook)
		return notification{}, false
	}

	s.queues[webhook] = queue[1:]
	return queue[0], true
}

// deliver ignores failures, because there is nobody to report them to.
func (s *pushSender) deliver(n notification) {
	request, err := http.NewRequestWithContext(s.lifetime.ctx, http.MethodPost, n.url, strings.NewReader(n.body))
	if err != nil {
		return
	}
	request.Header = n.header

	response, err := s.client.Do(request)
	if err != nil {
		return
	}
	response.Body.Close()
}
