package teamagent

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// maxNesting is how many teams a message may pass through.
const maxNesting = 16

// executor carries out each task as a turn of the conversation that its context has with the team.
type executor struct {
	team        team.Team
	environment team.Environment
	find        team.Finder
	runs        *team.Manager
	// id marks the messages that this team has passed on.
	id string

	contexts contexts

	mu    sync.Mutex
	tasks map[a2a.TaskID]*task
}

func (e *executor) findTask(id a2a.TaskID) *task {
	e.mu.Lock()
	defer e.mu.Unlock()

	return e.tasks[id]
}

func (e *executor) addTask(id a2a.TaskID, t *task) {
	e.mu.Lock()
	defer e.mu.Unlock()

	e.tasks[id] = t
}

// endTask forgets a task, and cancels whatever is left of its run.
func (e *executor) endTask(id a2a.TaskID, t *task) {
	e.mu.Lock()
	delete(e.tasks, id)
	e.mu.Unlock()

	t.run.Cancel()
}

// Execute starts a run of the team or, for a task that is waiting, passes on the answer to its question.
func (e *executor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		out := &eventWriter{request: request, yield: yield}
		message := host.FromSDKMessage(request.Message)

		t := e.findTask(request.TaskID)
		if t == nil {
			out.send(a2a.NewSubmittedTask(request, request.Message))

			var err error
			t, err = e.startTask(ctx, message, request)
			if err != nil {
				out.sendStatus(a2a.TaskStateRejected, protocol.Part{Content: describeFault(err)})
				return
			}

			e.addTask(request.TaskID, t)
		} else if err := t.answer(message); err != nil {
			yield(nil, err)
			return
		}

		if hasQuestion := t.follow(ctx, out); !hasQuestion {
			e.endTask(request.TaskID, t)
		}
	}
}

// describeFault returns an error's message, with each of its details on a line below.
func describeFault(err error) string {
	f := fault.From(err)
	lines := append([]string{f.Message}, f.Details...)
	return strings.Join(lines, "\n")
}

// startTask begins the next turn of a context or, if a question is open there, answers that.
func (e *executor) startTask(
	ctx context.Context, message *protocol.Message, request *a2asrv.ExecutorContext,
) (*task, error) {
	metadata, err := e.forwardedMetadata(message)
	if err != nil {
		return nil, err
	}

	input, err := readInput(message)
	if err != nil {
		return nil, err
	}

	roster := team.FetchRoster(ctx, e.team.Members, e.find)
	sent := e.environment.Escape(team.Plan{Request: message.Text(), Input: input})

	turn := team.Turn{
		Team:        e.team,
		Text:        sent.Request,
		Input:       sent.Input,
		Environment: e.environment,
		Roster:      roster,
		Metadata:    metadata,
		Trace:       e.traceOf(request),
		AllowMasks:  true, // It is what the caller sent.
	}

	last := e.contexts.lastTask(request.ContextID)
	if last != nil {
		turn.Previous = last.run
	} else {
		turn.Text = cmp.Or(turn.Text, e.team.Request)
	}

	r, err := e.runs.Converse(turn)
	if err != nil {
		return nil, err
	}

	view := r.View()
	t := &task{run: r, streams: streamsResults(&view)}
	if last != nil && last.run == r {
		t.asked = last.askedQuestion()
	}

	e.contexts.remember(request.ContextID, t)
	return t, nil
}

// traceOf continues the trace of the call that the team is serving.
func (e *executor) traceOf(request *a2asrv.ExecutorContext) tracecontext.Sender {
	parents, _ := request.ServiceParams.Get(tracecontext.ParentHeader)
	states, _ := request.ServiceParams.Get(tracecontext.StateHeader)

	return tracecontext.SenderFor(e.team.Name, strings.Join(parents, ","), strings.Join(states, ","))
}

// forwardedMetadata returns the metadata for the members' messages, which adds this team to those that a
// message has passed through. It fails if this team is already among them, or if there are too many.
func (e *executor) forwardedMetadata(message *protocol.Message) (string, error) {
	received, _ := jsondoc.Parse(message.Metadata)
	teamIDs := received.Get(ExtensionURI).Items()

	hasReturned := slices.ContainsFunc(teamIDs, func(id *jsondoc.Value) bool { return id.Str() == e.id })
	if hasReturned {
		const format = "%s was asked by a team that it had asked itself: that is a cycle"
		return "", fault.New(fault.Usage, format, e.team.Name)
	}
	if len(teamIDs) >= maxNesting {
		const format = "The request has passed through %d teams already, which is the limit and may be a cycle"
		return "", fault.New(fault.Usage, format, len(teamIDs))
	}

	teamIDs = append(slices.Clip(teamIDs), jsondoc.NewString(e.id))
	forwarded := jsondoc.NewObject(jsondoc.Pair(ExtensionURI, jsondoc.NewArray(teamIDs...)))

	return forwarded.String(), nil
}

// readInput merges the objects in a message's data parts. It refuses any other part but text.
func readInput(message *protocol.Message) (*jsondoc.Value, error) {
	var input *jsondoc.Value
	for _, part := range message.Parts {
		if part.Kind == protocol.TextPart {
			continue
		}

		data, _ := jsondoc.Parse(part.Content)
		if part.Kind != protocol.DataPart || data.Kind() != jsondoc.Object {
			const text = "A team takes text, and an object of values; it cannot pass on files or other data"
			return nil, fault.New(fault.Usage, text)
		}

		if input == nil && data.Len() > 0 { // Adding its members one by one would take quadratic time.
			input = data
			continue
		}

		for key, value := range data.EachMember {
			input = input.With(key, value)
		}
	}

	return input, nil
}

// Cancel cancels the task's run, and so the members' tasks.
func (e *executor) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if t := e.findTask(request.TaskID); t != nil {
			e.endTask(request.TaskID, t)
		}

		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}
