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
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/stash"
)

const (
	tokenHeader       = "A2A-Notification-Token"
	legacyTokenHeader = "X-A2A-Notification-Token"
)

// webhooks stores an agent's push configurations, and sends each notification in the protocol version that its
// webhook was registered with. It replaces the SDK's sender, which speaks only 1.0 and follows redirects.
type webhooks struct {
	push.ConfigStore
	tasks  taskstore.Store
	sender *pushSender

	mu sync.Mutex
	// isLegacy is by task, and then by the id of the configuration.
	isLegacy map[a2a.TaskID]map[string]bool
}

type webhookID struct {
	taskID   a2a.TaskID
	configID string
}

func newWebhooks(tasks taskstore.Store, sender *pushSender) *webhooks {
	return &webhooks{
		ConfigStore: push.NewInMemoryStore(),
		tasks:       tasks,
		sender:      sender,
		isLegacy:    map[a2a.TaskID]map[string]bool{},
	}
}

func (h *webhooks) Save(ctx context.Context, taskID a2a.TaskID, config *a2a.PushConfig) (*a2a.PushConfig, error) {
	if config == nil || !isLocalWebhook(config.URL) {
		return nil, fmt.Errorf("%w: this agent only calls HTTP webhooks on its own machine", a2a.ErrInvalidParams)
	}

	h.mu.Lock()
	defer h.mu.Unlock()

	saved, err := h.ConfigStore.Save(ctx, taskID, config)
	if err != nil {
		return nil, err
	}

	if call, ok := a2asrv.CallContextFrom(ctx); ok {
		if h.isLegacy[taskID] == nil {
			h.isLegacy[taskID] = map[string]bool{}
		}
		h.isLegacy[taskID][saved.ID] = call.ProtocolVersion == a2av0.Version
	}
	return saved, nil
}

func (h *webhooks) Delete(ctx context.Context, taskID a2a.TaskID, configID string) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	delete(h.isLegacy[taskID], configID)
	return h.ConfigStore.Delete(ctx, taskID, configID)
}

func (h *webhooks) DeleteAll(ctx context.Context, taskID a2a.TaskID) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	delete(h.isLegacy, taskID)
	return h.ConfigStore.DeleteAll(ctx, taskID)
}

// SendPush never returns an error, because the SDK would fail the task for it.
func (h *webhooks) SendPush(ctx context.Context, config *a2a.PushConfig, event a2a.Event) error {
	id := webhookID{taskID: config.TaskID, configID: config.ID}

	h.mu.Lock()
	isLegacy := h.isLegacy[config.TaskID][config.ID]
	h.mu.Unlock()

	var stashed stash.Stash
	if !isLegacy {
		event = sdkfix.WithPlaceholders(sdkfix.RestoreAuthRequired(event), &stashed)
		body := stashed.Restore(string(wire.Encode(a2a.StreamResponse{Event: event})))
		h.sender.enqueue(id, newNotification(config, tokenHeader, body))
		return nil
	}

	// 0.3 pushes only whole tasks. A bare message has no task, so nothing is sent for it.
	if stored, err := h.tasks.Get(ctx, config.TaskID); err == nil {
		task := sdkfix.WithPlaceholders(stored.Task, &stashed)
		body := stashed.Restore(string(wire.Encode(a2av0.FromV1Task(task))))
		h.sender.enqueue(id, newNotification(config, legacyTokenHeader, body))
	}
	return nil
}

func newNotification(config *a2a.PushConfig, tokenHeaderName, body string) notification {
	header := http.Header{"Content-Type": {"application/json"}}
	if config.Token != "" {
		header.Set(tokenHeaderName, config.Token)
	}
	if auth := config.Auth; auth != nil && auth.Credentials != "" {
		header.Set("Authorization", auth.Scheme+" "+auth.Credentials)
	}

	return notification{url: config.URL, header: header, body: body}
}

func isLocalWebhook(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}

	isHTTP := parsed.Scheme == "http" || parsed.Scheme == "https"
	return isHTTP && origin.IsLoopback(parsed.Hostname())
}
