package host

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"

	"a2adesk/core/base/origin"
)

const (
	pushTimeout = 2 * time.Second
	// pushBacklog is how many notifications wait for one webhook. The oldest go first, so the outcome always arrives.
	pushBacklog = 256
)

type notification struct {
	url    string
	header http.Header
	body   []byte
}

// courier delivers each webhook's notifications in order and in the background, so that a slow
// webhook holds up neither its task nor another webhook. It tries each once.
type courier struct {
	life   *lifetime
	client *http.Client

	mu sync.Mutex
	// queues has an entry for as long as a goroutine delivers to that webhook.
	queues map[webhookID][]notification
}

func newCourier(life *lifetime) *courier {
	return &courier{life: life, queues: map[webhookID][]notification{}, client: &http.Client{
		Timeout:       pushTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport:     &http.Transport{DialContext: (&net.Dialer{Control: loopbackOnly}).DialContext, DisableKeepAlives: true},
	}}
}

// loopbackOnly checks the address that a name resolved to, since DNS may answer for a name under .localhost.
func loopbackOnly(_, address string, _ syscall.RawConn) error {
	if ip, _, _ := net.SplitHostPort(address); !origin.IsLoopback(ip) {
		return fmt.Errorf("%s is not on this machine", address)
	}
	return nil
}

func (c *courier) post(to webhookID, n notification) {
	c.mu.Lock()
	defer c.mu.Unlock()

	queue, underWay := c.queues[to]
	c.queues[to] = append(queue[max(0, len(queue)+1-pushBacklog):], n)
	if !underWay {
		c.life.spawn(func() {
			for n, more := c.next(to); more; n, more = c.next(to) {
				c.deliver(n)
			}
		})
	}
}

func (c *courier) next(to webhookID) (notification, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	queue := c.queues[to]
	if len(queue) == 0 {
		delete(c.queues, to)
		return notification{}, false
	}

	c.queues[to] = queue[1:]
	return queue[0], true
}

// deliver has nobody to report a failure to.
func (c *courier) deliver(n notification) {
	request, err := http.NewRequestWithContext(c.life.ctx, http.MethodPost, n.url, bytes.NewReader(n.body))
	if err != nil {
		return
	}

	request.Header = n.header
	if response, err := c.client.Do(request); err == nil {
		response.Body.Close()
	}
}
