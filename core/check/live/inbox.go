package live

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/protocol"
)

// keptCalls is how many of a webhook's latest calls are kept.
const keptCalls = 10

// inbox is a webhook with the calls that came to it.
type inbox struct {
	config protocol.PushConfig

	mu    sync.Mutex
	calls []delivery
	// rang is closed, and replaced, at each call.
	rang chan struct{}
}

type delivery struct {
	body place
	// authorized is set if it had the scheme and the credentials that were configured.
	authorized bool
	state      protocol.State
}

// openInbox returns a new webhook, or why there can be none.
func (k asker) openInbox() (*inbox, string) {
	if !k.card().Push {
		return nil, "The card does not declare push notifications."
	}
	if k.Webhooks == nil {
		return nil, "There is no webhook for the agent to call."
	}

	ctx, _ := k.tapped(k.ctx)
	box := &inbox{rang: make(chan struct{})}
	hook, err := k.Webhooks.Open(k.Agent, k.target.URL, func(call webhook.Call) {
		if len(call.Body) <= maxBytes {
			box.take(call, k.client.Traffic.Mask(ctx).Apply(call.Body), k.topic)
		}
	})

	if err != nil {
		return nil, sentence(err.Error())
	}

	k.client.Traffic.Protect(ctx, hook.Config.Token)
	// Without a token, only the Authorization header can get a call accepted.
	box.config = hook.Config
	box.config.ID = uuid.NewString()
	box.config.Token = ""
	k.mu.Lock()
	defer k.mu.Unlock()

	k.hooks = append(k.hooks, hook)
	return box, ""
}

func (s *session) closeInboxes() {
	for _, hook := range s.hooks {
		hook.Close()
	}
}

func (b *inbox) take(call webhook.Call, body, topic string) {
	doc, _ := jsondoc.Parse(body)
	scheme, _, _ := strings.Cut(traffic.Value(call.Headers, "Authorization"), " ")
	came := delivery{place{doc, "", body, topic}, call.Fault == nil && strings.EqualFold(scheme, "Bearer"), new(protocol.Decoder).Decode(protocol.Webhook, body).Status.State}
	b.mu.Lock()
	defer b.mu.Unlock()

	b.calls = append(b.calls[max(0, len(b.calls)+1-keptCalls):], came)
	close(b.rang)
	b.rang = make(chan struct{})
}

// await returns the calls so far, once one is as wanted or the time is up.
func (k asker) await(b *inbox, patience time.Duration, wanted func(delivery) bool) (calls []delivery, came bool) {
	for timeUp := time.After(patience); ; {
		b.mu.Lock()
		calls = slices.Clone(b.calls)
		rang := b.rang
		b.mu.Unlock()

		if slices.ContainsFunc(calls, wanted) {
			return calls, true
		}

		select {
		case <-rang:
		case <-timeUp:
			return calls, false
		case <-k.ctx.Done():
			return calls, false
		}
	}
}
