package teamtest

import (
	"context"
	"iter"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// executor plays an agent's turns for the SDK's server.
type executor struct {
	agent *Agent
}

// receive records a message, and returns the turn that answers it.
func (a *Agent) receive(message *protocol.Message) Turn {
	a.mu.Lock()
	defer a.mu.Unlock()

	index := len(a.messages)
	a.messages = append(a.messages, message)

	switch next := a.next; {
	case next != nil:
		a.next = nil
		return *next
	case len(a.Turns) == 0:
		return Says(a.Name + " is done")
	case index < len(a.Turns):
		return a.Turns[index]
	default:
		return a.Turns[len(a.Turns)-1]
	}
}

func (a *Agent) recordCancel() {
	a.mu.Lock()
	defer a.mu.Unlock()

	a.cancels++
}

func (e executor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		received := host.FromSDKMessage(request.Message)
		received.ContextID = request.ContextID
		turn := e.agent.receive(received)

		isNewTask := request.StoredTask == nil
		if isNewTask && !yield(a2a.NewSubmittedTask(request, request.Message), nil) {
			return
		}
		if !yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateWorking, nil), nil) {
			return
		}

		if turn.wait != nil {
			select {
			case <-turn.wait():
			case <-ctx.Done():
				return
			}
		}

		if turn.decide != nil {
			turn = turn.decide(received)
		}

		parts := host.ToSDKParts(turn.parts...)
		if turn.state != "" {
			message := a2a.NewMessageForTask(a2a.MessageRoleAgent, request, parts...)
			yield(a2a.NewStatusUpdateEvent(request, turn.state, message), nil)
			return
		}

		if !yield(a2a.NewArtifactEvent(request, parts...), nil) {
			return
		}
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCompleted, nil), nil)
	}
}

func (e executor) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		e.agent.recordCancel()
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}
