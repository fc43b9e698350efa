package faults

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/protocol"
)

// Set holds a tap's rules. Its zero value has none, and it is safe for concurrent use.
type Set struct {
	// replaceMu serializes Replace. Calls take no lock.
	replaceMu sync.Mutex
	// rules is replaced, and never changed.
	rules atomic.Pointer[[]countedRule]
}

type countedRule struct {
	Rule
	hits *atomic.Int64
}

func (s *Set) current() []countedRule {
	if rules := s.rules.Load(); rules != nil {
		return *rules
	}

	return nil
}

// Replace puts rules in place of the earlier ones. One that has not changed, or has only been switched off, keeps its
// count. One that is switched on again starts afresh.
func (s *Set) Replace(rules []Rule) {
	s.replaceMu.Lock()
	defer s.replaceMu.Unlock()

	earlier := slices.Clone(s.current())

	counted := make([]countedRule, len(rules))
	for i, rule := range rules {
		counted[i] = countedRule{Rule: rule, hits: new(atomic.Int64)}

		kept := slices.IndexFunc(earlier, func(old countedRule) bool {
			old.IsOff = old.IsOff || rule.IsOff
			return old.Rule == rule
		})
		if kept >= 0 {
			counted[i].hits = earlier[kept].hits
			earlier = slices.Delete(earlier, kept, kept+1)
		}
	}

	s.rules.Store(&counted)
}

// Hits returns how many calls each rule has applied to.
func (s *Set) Hits() []int {
	var hits []int
	for _, rule := range s.current() {
		hits = append(hits, int(rule.hits.Load()))
	}

	return hits
}

// Direct plans the faults that a call is due: every delay, and the first of the others. Those that come after that one
// do not count the call, so that limited rules take turns.
func (s *Set) Direct(call *relay.Call) relay.Plan {
	var plan relay.Plan
	subject := subject{Call: call}
	hasFailed := false

	for _, rule := range s.current() {
		isShadowed := hasFailed && rule.Kind != Delay
		if isShadowed || !rule.covers(&subject) || !rule.count() {
			continue
		}

		if plan.Injected != "" {
			plan.Injected += joiner
		}
		plan.Injected += rule.inject(call, &plan)
		hasFailed = hasFailed || rule.Kind != Delay
	}

	return plan
}

// subject is a call whose skill is worked out once, and only if a rule asks for it.
type subject struct {
	*relay.Call
	skillID     string
	isSkillRead bool
}

func (s *subject) skill() string {
	if s.isSkillRead {
		return s.skillID
	}
	s.isSkillRead = true

	if request := sent.Read(s.Target, s.Body); request != nil {
		if skill := request.Skill(s.Agent.Card, sent.UseRouter); skill != nil {
			s.skillID = skill.ID
		}
	}

	return s.skillID
}

func (r countedRule) covers(call *subject) bool {
	if r.IsOff || r.Agent != call.Agent.Name || r.isSpent(r.hits.Load()) {
		return false
	}

	if r.IsForPolls {
		operation := call.Operation
		return operation == protocol.GetTask || operation == protocol.Subscribe || operation == protocol.GetResult
	}

	return call.Operation.SendsMessage() && (r.Skill == "" || r.Skill == call.skill())
}

func (r countedRule) isSpent(hits int64) bool { return r.First > 0 && hits >= int64(r.First) }

// count counts a call, unless others have used the rule up meanwhile.
func (r countedRule) count() bool {
	for {
		hits := r.hits.Load()
		if r.isSpent(hits) {
			return false
		}
		if r.hits.CompareAndSwap(hits, hits+1) {
			return true
		}
	}
}

// inject changes a plan, and returns the words for that.
func (r Rule) inject(call *relay.Call, plan *relay.Plan) string {
	switch r.Kind {
	case Delay:
		plan.Delay += r.Delay
		return delayWords + yamldoc.Span(r.Delay).String()

	case Cut:
		plan.Cuts = true

		// A plain reply has one frame, after which a cut would go unnoticed.
		if !call.Operation.IsStreaming() || r.Frames == 0 {
			return cutWords + "before the reply"
		}
		plan.CutAfter = r.Frames
		return cutWords + "after " + human.Count(r.Frames, "event")

	case HTTPError:
		plan.Reply = &relay.Reply{Status: r.Status}
		if r.Delay > 0 {
			plan.Reply.Header = http.Header{"Retry-After": {r.retryAfter()}}
		}
		return strconv.Itoa(r.Status)

	case ProtocolError:
		plan.Reply = &relay.Reply{Error: fault.New(r.Error, "This error was injected by A2A Desk's tap")}
		return string(r.Error)

	default:
		plan.Hangs = true
		return "a hang"
	}
}

// The words for injected faults are stored with their calls, and EffectOf reads them.
const (
	joiner     = " and "
	delayWords = "a delay of "
	cutWords   = "a cut "
)

// Effect is what injected faults did to the agent's answer to a call.
type Effect int

// The effects.
const (
	KeepsAnswer Effect = iota
	CutsAnswer
	ReplacesAnswer
)

// EffectOf returns the effect of the faults that a plan's Injected describes.
func EffectOf(injected string) Effect {
	for words := range strings.SplitSeq(injected, joiner) {
		switch {
		case words == "" || strings.HasPrefix(words, delayWords):
		case strings.HasPrefix(words, cutWords):
			return CutsAnswer
		default:
			return ReplacesAnswer
		}
	}

	return KeepsAnswer
}
