package live

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/protocol"
)

// maxNotifications is how many of a webhook's latest notifications are kept.
const maxNotifications = 10

// inbox is a webhook, with the notifications that it has received.
type inbox struct {
	config protocol.PushConfig

	mu       sync.Mutex
	received []notification
	// changed is closed, and replaced, at each notification.
	changed chan struct{}
}

// notification is one call to a webhook.
type notification struct {
	body node
	// authorized is set if the call had the scheme and the credentials that were configured.
	authorized bool
	state      protocol.State
}

// openInbox returns a new webhook, or else the reason why there can be none.
func openInbox(c caller) (box *inbox, skipReason string) {
	if !c.card().Push {
		return nil, reasonNoPush
	}
	if !c.AllowSend {
		return nil, reasonSendNotAllowed
	}
	if c.Webhooks == nil {
		return nil, "There is no webhook for the agent to call."
	}

	ctx, _ := c.withCapture(c.ctx)
	opened := &inbox{changed: make(chan struct{})}

	hook, err := c.Webhooks.Open(c.Agent, c.target.URL, func(call webhook.Call) {
		if len(call.Body) <= maxBytes {
			opened.add(newNotification(call, c.client.Traffic.Mask(ctx), c.topic))
		}
	})
	if err != nil {
		return nil, asSentence(err.Error())
	}

	c.client.Traffic.Protect(ctx, hook.Config.Token)

	opened.config = hook.Config
	opened.config.ID = uuid.NewString()
	opened.config.Token = "" // Without a token, a call is accepted only by its Authorization header.
	c.addHook(hook)

	return opened, ""
}

func newNotification(call webhook.Call, mask secret.Mask, topic string) notification {
	doc, _ := jsondoc.Parse(call.Body)
	scheme, _, _ := strings.Cut(traffic.HeaderValue(call.Headers, "Authorization"), " ")
	event := new(protocol.Decoder).Decode(protocol.Webhook, call.Body)

	return notification{
		body:       node{Value: doc, evidence: mask.Apply(call.Body), topic: topic},
		authorized: call.Fault == nil && strings.EqualFold(scheme, "Bearer"),
		state:      event.Status.State,
	}
}

func (b *inbox) add(n notification) {
	b.mu.Lock()
	defer b.mu.Unlock()

	if len(b.received) == maxNotifications {
		b.received = b.received[1:]
	}
	b.received = append(b.received, n)

	close(b.changed)
	b.changed = make(chan struct{})
}

// waitFor returns the notifications so far, as soon as one matches or the wait ends. It reports whether one matched.
func (b *inbox) waitFor(
	ctx context.Context,
	timeout time.Duration,
	matches func(notification) bool,
) ([]notification, bool) {
	expired := time.After(timeout)

	for {
		b.mu.Lock()
		received := slices.Clone(b.received)
		changed := b.changed
		b.mu.Unlock()

		if slices.ContainsFunc(received, matches) {
			return received, true
		}

		select {
		case <-changed:
		case <-expired:
			return received, false
		case <-ctx.Done():
			return received, false
		}
	}
}
