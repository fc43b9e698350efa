package mutant

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/serve/host"
)

// tamperer is an interceptor that changes calls on every binding. Each function is optional.
type tamperer struct {
	before func(method string, payload any) error
	after  func(method string, payload any) any
}

func (t tamperer) install(agent *host.Agent) {
	agent.Interceptors = append(agent.Interceptors, t)
}

// Before implements a2asrv.CallInterceptor.
func (t tamperer) Before(
	ctx context.Context, call *a2asrv.CallContext, request *a2asrv.Request,
) (context.Context, any, error) {
	if t.before == nil {
		return ctx, nil, nil
	}
	return ctx, nil, t.before(call.Method(), request.Payload)
}

// After implements a2asrv.CallInterceptor.
func (t tamperer) After(_ context.Context, call *a2asrv.CallContext, response *a2asrv.Response) error {
	if t.after != nil && response.Err == nil {
		response.Payload = t.after(call.Method(), response.Payload)
	}
	return nil
}

func failCalls(failing string, err error) func(*host.Agent) {
	return tamperer{before: func(method string, _ any) error {
		if method == failing {
			return err
		}
		return nil
	}}.install
}

func changeListRequests(change func(*a2a.ListTasksRequest)) func(*host.Agent) {
	return tamperer{before: func(_ string, payload any) error {
		if request, ok := payload.(*a2a.ListTasksRequest); ok {
			change(request)
		}
		return nil
	}}.install
}

// changeGottenTasks changes a shallow copy of each task that GetTask gives.
func changeGottenTasks(change func(*a2a.Task)) func(*host.Agent) {
	return tamperer{after: func(method string, payload any) any {
		task, ok := payload.(*a2a.Task)
		if !ok || method != "GetTask" {
			return payload
		}

		changed := *task
		change(&changed)
		return &changed
	}}.install
}

// changeEvents replaces the events of a streamed message.
func changeEvents(replace func(a2a.Event) a2a.Event) func(*host.Agent) {
	return tamperer{after: func(method string, payload any) any {
		if event, ok := payload.(a2a.Event); ok && method == "SendStreamingMessage" {
			return replace(event)
		}
		return payload
	}}.install
}

// changeArtifactUpdates changes a shallow copy, since all of a task's streams share an event.
func changeArtifactUpdates(change func(*a2a.TaskArtifactUpdateEvent)) func(*host.Agent) {
	return changeEvents(func(event a2a.Event) a2a.Event {
		update, ok := event.(*a2a.TaskArtifactUpdateEvent)
		if !ok {
			return event
		}

		changed := *update
		change(&changed)
		return &changed
	})
}

// stateOf is empty unless the event is a status update.
func stateOf(event a2a.Event) a2a.TaskState {
	if update, ok := event.(*a2a.TaskStatusUpdateEvent); ok {
		return update.Status.State
	}
	return ""
}
