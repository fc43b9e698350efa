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

// maxConcurrentCalls is how many short calls one interface gets at a time.
const maxConcurrentCalls = 4

// session is the check of one interface, or of the card's own address.
type session struct {
	*check
	sharedSteps

	target      client.Target
	subject     string
	topicPrefix string
	probes      []probe
	// peer is an earlier interface that should behave the same, if there is one.
	peer *session
	// isFirst is set for the first interface.
	isFirst   bool
	callSlots chan struct{}
	// finishedTaskMu keeps calls about the finished task from interfering with each other.
	finishedTaskMu sync.Mutex

	mu        sync.Mutex
	responses []*response
	// overdue has the last word on each task that was still in progress at the time limit.
	overdue []*response
	hooks   []*webhook.Hook
}

// sharedSteps are calls that several trials judge. Each runs once, for the first trial that needs it.
type sharedSteps struct {
	// cardResponse is the only step of the card's session, and the only one that an interface's lacks.
	cardResponse func() *response

	// baseline is GetTask for a task that does not exist, which any agent can answer without doing any work.
	baseline      func() *response
	taskList      func() *response
	contextList   func() *response
	firstSend     func() firstSend
	streamedTask  func() streamedTask
	blockingSend  func() *response
	followUps     func() followUps
	finishedTask  func() finishedTask
	pushLifecycle func() pushLifecycle
	siteTask      func() *response

	// finalLedger is for the review stage.
	finalLedger func() ledger
}

func newSession(c *check, index int, target client.Target, earlier []*session) *session {
	// Without the required extensions, the agent might refuse every call.
	target.Extensions = slices.Concat(target.Extensions, requiredExtensions(c.found.Card))

	s := &session{
		check:       c,
		target:      target,
		subject:     target.Title(),
		topicPrefix: fmt.Sprintf("%s/%d/", c.Topic, index+1),
		probes:      probesFor(target.Interface, interfaceProbes),
		isFirst:     index == 0,
		callSlots:   make(chan struct{}, maxConcurrentCalls),
	}

	if i := slices.IndexFunc(earlier, s.isComparableWith); i >= 0 {
		s.peer = earlier[i]
	} else {
		s.probes = slices.DeleteFunc(s.probes, func(p probe) bool { return p.needsPeer })
	}

	if !s.isFirst {
		s.probes = slices.DeleteFunc(s.probes, func(p probe) bool { return p.firstOnly })
	}

	s.sharedSteps = sharedSteps{
		baseline:      runOnce(s, "reach", getUnknownTask),
		taskList:      runOnce(s, "list", listTasks),
		contextList:   runOnce(s, "list-context", listOwnContext),
		firstSend:     runOnce(s, "first-task", sendFirstMessage),
		streamedTask:  runOnce(s, "streamed-task", streamTask),
		blockingSend:  runOnce(s, "awaited-task", sendBlocking),
		followUps:     runOnce(s, "next-turn", sendFollowUps),
		finishedTask:  runOnce(s, "finished-task", finishTask),
		pushLifecycle: runOnce(s, "push-config", runPushLifecycle),
		siteTask:      runOnce(s, "site-task", followSiteTask),
		finalLedger:   sync.OnceValue(func() ledger { return s.ledger().judgeable() }),
	}

	return s
}

// runOnce makes a shared step, whose exchanges are recorded under their own topic.
func runOnce[T any](s *session, topic string, step func(caller) T) func() T {
	return sync.OnceValue(func() T { return step(s.newCaller(topic)) })
}

func (s *session) runMainStage() {
	var wg sync.WaitGroup
	wg.Go(func() { s.runStage(stageMain) })

	if s.keepsLedger() {
		inParallel(exercises, func(e exercise) { e.run(s.newCaller(e.topic)) })
	}
	wg.Wait()
}

// keepsLedger reports whether the session may start tasks, and has the rules that judge them.
func (s *session) keepsLedger() bool {
	i := slices.IndexFunc(s.probes, func(p probe) bool { return p.ID == cancelProbe.ID })
	return i >= 0 && cannotStartReason(s, s.probes[i]) == ""
}

// finishTasks takes a last look at the check's tasks, and leaves none open.
func (s *session) finishTasks() {
	if s.keepsLedger() {
		readBack(s)
	}
	cancelOpenTasks(s)

	for _, hook := range s.hooks {
		hook.Close()
	}
}

func (s *session) runStage(current stage) {
	var probes []probe
	for _, p := range s.probes {
		if p.stage == current {
			probes = append(probes, p)
		}
	}

	inParallel(probes, func(p probe) {
		s.reporter.Report(runTrial(s, p))
	})
}

func (s *session) newCaller(topic string) caller {
	return caller{session: s, topic: s.topicPrefix + topic}
}

func (s *session) card() *card.Card {
	return s.found.Card
}

func (s *session) isLegacy() bool {
	return s.target.Dialect() != protocol.V10
}

// usesJSONRPC reports whether frames have a JSON-RPC envelope, over HTTP or a WebSocket.
func (s *session) usesJSONRPC() bool {
	return slices.Contains(rpcBindings, s.target.Binding)
}

// usesKindTags reports whether each object names its own kind, as in 0.3's JSON-RPC.
func (s *session) usesKindTags() bool {
	return s.isLegacy() && s.usesJSONRPC()
}

// isComparableWith is false for another version or tenant, which may legitimately be another agent.
func (s *session) isComparableWith(other *session) bool {
	return other.target.Binding != s.target.Binding &&
		other.target.Dialect() == s.target.Dialect() &&
		other.target.Tenant == s.target.Tenant
}

func (s *session) addResponse(resp *response) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.responses = append(s.responses, resp)
}

func (s *session) addHook(hook *webhook.Hook) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.hooks = append(s.hooks, hook)
}

func (s *session) addOverdueTask(last *response) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.overdue = append(s.overdue, last)
}

func (s *session) overdueTasks() []*response {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.overdue)
}

func (s *session) allResponses() []*response {
	s.mu.Lock()
	defer s.mu.Unlock()

	return slices.Clone(s.responses)
}

// ledger returns what is known so far of the check's tasks.
func (s *session) ledger() ledger {
	return newLedger(s.allResponses())
}

// reviewableResponses returns the responses so far that came from the agent itself, and so can be judged.
func (s *session) reviewableResponses() []*response {
	return slices.DeleteFunc(s.allResponses(), func(resp *response) bool {
		return resp.skipReview || len(resp.frames) == 0 || resp.missedHandler()
	})
}
