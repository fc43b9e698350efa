package host

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/push"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/base/origin"
)

// webhooks keeps an agent's push configurations, and words each notification in the version that its
// webhook was registered in. The SDK's sender knows only 1.0, and follows redirects.
type webhooks struct {
	push.ConfigStore
	tasks   taskstore.Store
	courier *courier

	mu     sync.Mutex
	legacy map[webhookID]bool
}

type webhookID struct {
	task   a2a.TaskID
	config string
}

func newWebhooks(tasks taskstore.Store, courier *courier) *webhooks {
	return &webhooks{ConfigStore: push.NewInMemoryStore(), tasks: tasks, courier: courier, legacy: map[webhookID]bool{}}
}

func isLocalWebhook(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && origin.IsLoopback(parsed.Hostname())
}

func (h *webhooks) Save(ctx context.Context, task a2a.TaskID, config *a2a.PushConfig) (*a2a.PushConfig, error) {
	if config == nil || !isLocalWebhook(config.URL) {
		return nil, fmt.Errorf("%w: this agent only calls HTTP webhooks on its own machine", a2a.ErrInvalidParams)
	}

	h.mu.Lock()
	defer h.mu.Unlock()

	saved, err := h.ConfigStore.Save(ctx, task, config)
	if call, known := a2asrv.CallContextFrom(ctx); known && err == nil {
		h.legacy[webhookID{task, saved.ID}] = call.ProtocolVersion == a2av0.Version
	}

	return saved, err
}

// SendPush never returns an error, since the SDK would fail the task for it.
func (h *webhooks) SendPush(ctx context.Context, config *a2a.PushConfig, event a2a.Event) error {
	id := webhookID{config.TaskID, config.ID}
	h.mu.Lock()
	isLegacy := h.legacy[id]
	h.mu.Unlock()

	if !isLegacy {
		h.courier.post(id, notificationFor(config, "A2A-Notification-Token", encode(a2a.StreamResponse{Event: restated(event, reveal)})))
	} else if stored, err := h.tasks.Get(ctx, config.TaskID); err == nil { // A bare message has no task, and 0.3 pushes only tasks.
		h.courier.post(id, notificationFor(config, "X-A2A-Notification-Token", encode(a2av0.FromV1Task(stored.Task))))
	}

	return nil
}

func notificationFor(config *a2a.PushConfig, tokenHeader string, body []byte) notification {
	header := http.Header{"Content-Type": {"application/json"}}
	if config.Token != "" {
		header.Set(tokenHeader, config.Token)
	}
	if auth := config.Auth; auth != nil && auth.Credentials != "" {
		header.Set("Authorization", auth.Scheme+" "+auth.Credentials)
	}
	return notification{config.URL, header, body}
}
