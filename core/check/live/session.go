package live

import (
	"fmt"
	"slices"
	"sync"

	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// atOnce is how many quick requests one interface gets at a time.
const atOnce = 4

// session is the check of one interface, or of the card's own address.
type session struct {
	*check
	target  client.Target
	subject string
	// heading is what its topics begin with.
	heading string
	plan    []probe
	// peer is an earlier interface that should behave the same, if there is one.
	peer  *session
	slots chan struct{}
	tasks ledger
	// turn keeps calls about the finished task from getting in each other's way.
	turn sync.Mutex

	// These are done by the first trial that needs them, and shared with the others.
	reached, served, listed, waited, siteTask func() *answer
	opened                                    func() opening
	streamed                                  func() streaming
	continued                                 func() continuation
	finished                                  func() ending
	configured                                func() configuration

	mu      sync.Mutex
	answers []*answer
	hooks   []*webhook.Hook
}

func (c *check) session(index int, target client.Target, earlier []*session) *session {
	target.Extensions = slices.Concat(target.Extensions, requiredExtensions(c.found.Card)) // Or else all might be refused.
	s := &session{check: c, target: target, subject: target.Title(), heading: fmt.Sprintf("%s/%d/", c.Topic, index+1), slots: make(chan struct{}, atOnce)}
	if i := slices.IndexFunc(earlier, s.isComparableWith); i >= 0 {
		s.peer = earlier[i]
	}

	s.plan = slices.DeleteFunc(planFor(target.Interface, interfaceProbes), func(p probe) bool { return p.compares && s.peer == nil })
	s.reached = shared(s, "reach", asker.reach)
	s.listed = shared(s, "list", asker.list)
	s.opened = shared(s, "first-task", asker.open)
	s.streamed = shared(s, "streamed-task", asker.stream)
	s.waited = shared(s, "awaited-task", asker.sendAndWait)
	s.continued = shared(s, "next-turn", asker.carryOn)
	s.finished = shared(s, "finished-task", asker.finish)
	s.configured = shared(s, "push-config", asker.configure)
	s.siteTask = shared(s, "site-task", asker.followSiteTask)
	return s
}

func shared[T any](s *session, topic string, do func(asker) T) func() T {
	return sync.OnceValue(func() T { return do(s.under(topic)) })
}

func (s *session) under(topic string) asker { return asker{s, s.heading + topic} }

func (s *session) card() *card.Card { return s.found.Card }

func (s *session) isLegacy() bool { return s.target.Dialect() != protocol.V10 }

func (s *session) isEnveloped() bool { return slices.Contains(enveloped, s.target.Binding) }

func (s *session) keep(a *answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers = append(s.answers, a)
}

// heardSoFar returns the answers that came from the agent itself, and so can be judged.
func (s *session) heardSoFar() []*answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.answers), func(a *answer) bool { return a.aside || len(a.frames) == 0 || a.isTurnedAway() })
}
