package host

import (
	"context"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/spec/card"
)

// startRequestHandler builds an agent's request handler, and resumes its unfinished tasks. All bindings share
// the handler, so a task that was begun on one can be continued on another.
//
// A call passes the guard, then the checks against the card, then the agent's own interceptors.
func (s *Server) startRequestHandler(agent Agent, docs documents, unfinished kv.Bucket) (a2asrv.RequestHandler, error) {
	handler, err := s.newSDKHandler(agent, docs.extended, unfinished)
	if err != nil {
		return nil, err
	}

	if err := resumeTasks(s.lifetime.ctx, agent, handler, unfinished); err != nil {
		return nil, err
	}

	fullCard := docs.card
	if docs.extended != nil {
		fullCard = docs.extended
	}

	checks, err := newCardChecks(fullCard)
	if err != nil {
		return nil, err
	}

	handler = intercept(handler, slices.Concat(checks, agent.Interceptors)...)
	return agent.Guard.authorizeCalls(handler), nil
}

func (s *Server) newSDKHandler(
	agent Agent,
	extendedDoc *jsondoc.Value,
	unfinished kv.Bucket,
) (a2asrv.RequestHandler, error) {
	memory := newTaskMemory()
	tasks := sdkfix.RestoreAuthRequiredInStore(newTaskStore(s.lifetime.ctx, agent, memory, unfinished))
	webhooks := newWebhooks(tasks, newPushSender(s.lifetime))
	executor, holdEarlyAnswers := sdkfix.HoldEarlyAnswers(s.newExecutor(agent, memory, webhooks))

	options := []a2asrv.RequestHandlerOption{
		a2asrv.WithLogger(discardLogger),
		a2asrv.WithTaskStore(tasks),
		a2asrv.WithEventQueueManager(sdkfix.RefuseLateSubscribers()),
		a2asrv.WithPushNotifications(webhooks, webhooks),
		a2asrv.WithExecutorContextInterceptor(&a2asrv.ReferencedTasksLoader{Store: tasks}),
		a2asrv.WithCallInterceptors(
			sdkfix.RestoreAuthRequiredInReplies(),
			holdEarlyAnswers,
			sdkfix.CheckTaskState(tasks),
			sdkfix.ReplaceNullTaskList(),
		),
	}

	if extendedDoc != nil {
		parseCard := a2av0.NewAgentCardParser()
		extended, err := parseCard([]byte(extendedDoc.String()))
		if err != nil {
			return nil, fault.New(fault.CardInvalid, "The extended card of %s cannot be served: %v", agent.Name(), err)
		}
		options = append(options, a2asrv.WithExtendedAgentCard(extended))
	}

	handler := a2asrv.NewHandler(executor, options...)
	return sdkfix.RetryEarlyCancel(handler, tasks), nil
}

func (s *Server) newExecutor(agent Agent, tasks *taskMemory, webhooks *webhooks) retiringExecutor {
	executor := sdkfix.HideAuthRequired(agent.Executor)

	return retiringExecutor{
		CleaningExecutor: sdkfix.CancelOnShutdown(s.lifetime.ctx, executor, s.lifetime.add),
		tasks:            tasks,
		webhooks:         webhooks,
	}
}

// retiringExecutor drops old tasks, with their webhooks, whenever an execution ends.
type retiringExecutor struct {
	sdkfix.CleaningExecutor
	tasks    *taskMemory
	webhooks *webhooks
}

func (e retiringExecutor) Cleanup(
	ctx context.Context,
	request *a2asrv.ExecutorContext,
	result a2a.SendMessageResult,
	err error,
) {
	for _, id := range e.tasks.retire(request.TaskID) {
		_ = e.webhooks.DeleteAll(ctx, id) // They are in memory, where this cannot fail.
	}

	e.CleaningExecutor.Cleanup(ctx, request, result, err)
}

// newCardChecks returns interceptors that refuse a call which needs something that the card does not declare.
// The SDK makes no such checks by default.
func newCardChecks(doc *jsondoc.Value) ([]a2asrv.CallInterceptor, error) {
	declared, err := card.Read(card.Source{Data: []byte(doc.String())})
	if err != nil {
		return nil, err
	}

	capabilities := a2a.AgentCapabilities{
		Streaming:         declared.Streaming,
		PushNotifications: declared.Push,
		ExtendedAgentCard: declared.Extended,
	}
	for _, extension := range declared.Extensions {
		capabilities.Extensions = append(capabilities.Extensions, a2a.AgentExtension{
			URI:      extension.URI,
			Required: extension.Required,
		})
	}

	enforcer, err := a2asrv.NewAgentCardEnforcer(&a2a.AgentCard{Capabilities: capabilities})
	if err != nil {
		return nil, err
	}

	inputModes := slices.Clone(declared.InputModes)
	for _, skill := range declared.Skills {
		inputModes = append(inputModes, skill.InputModes...)
	}

	return []a2asrv.CallInterceptor{enforcer, sdkfix.CheckFileTypes(inputModes)}, nil
}

func intercept(handler a2asrv.RequestHandler, interceptors ...a2asrv.CallInterceptor) a2asrv.RequestHandler {
	return &a2asrv.InterceptedHandler{Handler: handler, Interceptors: interceptors, Logger: discardLogger}
}
