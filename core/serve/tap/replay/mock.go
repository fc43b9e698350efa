package replay

import (
	"slices"
	"sync"

	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/protocol"
)

// maxTasks is how many of its latest tasks a mock remembers.
const maxTasks = 10_000

// mock answers for one agent.
type mock struct {
	// openings has the first step of each recorded task, in recorded order, and byKey has them by their content's key.
	openings []*step
	byKey    map[string][]*step
	hasMasks bool

	// mu guards the rest, and the tasks' progress.
	mu sync.Mutex
	// turns counts the calls that each set of equal recorded calls has answered, by the first of the set.
	turns map[*step]int
	tasks map[string]*task
	// taskIDs has the keys of tasks, oldest first.
	taskIDs []string
}

func newMock() *mock {
	return &mock{byKey: map[string][]*step{}, turns: map[*step]int{}, tasks: map[string]*task{}}
}

func (m *mock) add(recorded *recordedTask) {
	first := recorded.steps[0]

	m.openings = append(m.openings, first)
	m.byKey[first.content.key] = append(m.byKey[first.content.key], first)
	m.hasMasks = m.hasMasks || recorded.hasMask()
}

// answer always returns a plan with a reply.
func (m *mock) answer(call *relay.Call) relay.Plan {
	switch call.Operation {
	case protocol.Send, protocol.Stream:
		return m.answerMessage(call)
	case protocol.GetTask, protocol.Subscribe, protocol.GetResult, protocol.CancelTask:
		return m.answerAboutTask(call)
	case 0:
		return refuse(call, protocol.InvalidRequest, "It is not a call of A2A")
	default:
		return refuse(call, protocol.UnsupportedOperation, "A mock does not replay %s", call.Operation)
	}
}

func (m *mock) answerMessage(call *relay.Call) relay.Plan {
	request := sent.Read(call.Target, call.Body)
	if request == nil {
		return refuse(call, protocol.InvalidParams, "It has no message that can be read")
	}
	if request.HasWebhook && request.ReturnsImmediately {
		return refuse(call, protocol.PushNotSupported, "A mock calls no webhook")
	}

	said := contentOf(request, call.Started)
	if current := m.continuedTask(request); current != nil {
		return m.answerLaterTurn(call, request, said, current)
	}

	// A recorded message may be for a task that began before the tap did.
	isOtherKind := func(s *step) bool { return (s.request.TaskID == "") != (request.TaskID == "") }
	matches := slices.DeleteFunc(m.matchingOpenings(said), isOtherKind)

	switch {
	case len(matches) > 0:
		return m.startTask(call, request, matches)
	case request.TaskID != "":
		return refuseUnknownTask(call)
	default:
		candidates := slices.DeleteFunc(slices.Clone(m.openings), isOtherKind)
		return refuse(call, protocol.InvalidParams, "%s", describeNearest(candidates, said, call.Agent.Card))
	}
}

// matchingOpenings returns the recorded first messages that are written as a call is or, failing that, that match it.
func (m *mock) matchingOpenings(said *content) []*step {
	if equal := m.byKey[said.key]; equal != nil {
		return slices.Clone(equal)
	}

	return matching(m.openings, said)
}

func matching(steps []*step, said *content) (matches []*step) {
	for _, s := range steps {
		if s.content.matches(said) {
			matches = append(matches, s)
		}
	}

	return matches
}

// continuedTask returns the mock's task that a message is for, or nil.
func (m *mock) continuedTask(request *sent.Request) *task {
	m.mu.Lock()
	defer m.mu.Unlock()

	if request.OwnTaskID == "" {
		return m.tasks[request.TaskID]
	}

	// In 0.1, a repeated test may well choose the same id again.
	if current := m.tasks[request.OwnTaskID]; current != nil && current.next() != nil {
		return current
	}
	return nil
}

// startTask answers with the next of some equal recorded calls. After the last comes the first again.
func (m *mock) startTask(call *relay.Call, request *sent.Request, matches []*step) relay.Plan {
	m.mu.Lock()
	defer m.mu.Unlock()

	chosen := matches[m.turns[matches[0]]%len(matches)]
	m.turns[matches[0]]++

	started := newTask(chosen.task, request)
	m.remember(started)

	return started.begin(chosen, call, request)
}

func (m *mock) remember(started *task) {
	// A site agent's reply may have the recorded id in an address, which the caller then follows.
	if recordedID := started.recordedID; recordedID != "" && started.isSite {
		m.tasks[recordedID] = started
	}

	if m.tasks[started.id] == nil {
		m.taskIDs = append(m.taskIDs, started.id)
	}
	m.tasks[started.id] = started

	if len(m.taskIDs) > maxTasks {
		delete(m.tasks, m.taskIDs[0])
		m.taskIDs = m.taskIDs[1:]
	}
}

func (m *mock) answerLaterTurn(call *relay.Call, request *sent.Request, said *content, current *task) relay.Plan {
	m.mu.Lock()
	defer m.mu.Unlock()

	candidates := slices.DeleteFunc(m.continuations(current), func(s *step) bool { return s.request == nil })
	if matches := matching(candidates, said); matches != nil {
		return current.begin(matches[0], call, request)
	}

	if len(candidates) == 0 {
		return refuse(call, protocol.InvalidParams, "The task of run %s got no further message", current.step.task.run)
	}
	return refuse(call, protocol.InvalidParams, "%s", describeNearest(candidates, said, call.Agent.Card))
}

// continuations returns the steps that may come next in a task: that of its own record, and then those of the recorded
// tasks that had gone the same way so far.
func (m *mock) continuations(current *task) (steps []*step) {
	if next := current.next(); next != nil {
		steps = append(steps, next)
	}

	played := current.played()
	isAlike := func(a, b *step) bool {
		isSameCall := (a.content == nil && b.content == nil) ||
			(a.content != nil && b.content != nil && a.content.matches(b.content))

		return isSameCall && a.state() == b.state()
	}

	for _, opening := range m.openings {
		other := opening.task.steps
		goesFurther := opening.task != current.step.task && len(other) > len(played)

		if goesFurther && slices.EqualFunc(other[:len(played)], played, isAlike) {
			steps = append(steps, other[len(played)])
		}
	}

	return steps
}

func (m *mock) answerAboutTask(call *relay.Call) relay.Plan {
	m.mu.Lock()
	defer m.mu.Unlock()

	current := m.tasks[call.TaskID]
	if current == nil {
		return refuseUnknownTask(call)
	}
	if call.Operation != protocol.CancelTask {
		return current.read(call)
	}

	steps := m.continuations(current)
	if i := slices.IndexFunc(steps, func(s *step) bool { return s.request == nil }); i >= 0 {
		return current.begin(steps[i], call, nil)
	}
	if current.step.request == nil { // A cancel may be repeated.
		return current.begin(current.step, call, nil)
	}

	return refuse(call, protocol.TaskNotCancelable, "The task of run %s was not cancelled", current.step.task.run)
}

func refuseUnknownTask(call *relay.Call) relay.Plan {
	return refuse(call, protocol.TaskNotFound, "Its task is not one that the mock has started")
}
