package teamagent

import (
	"cmp"
	"context"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/origin"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// deepest is how many teams a message may pass through.
const deepest = 16

// executor carries out each task as a run of the team.
type executor struct {
	team team.Team
	find team.Finder
	runs *team.Manager
	// id marks the messages that this team has passed on.
	id string

	mu    sync.Mutex
	tasks map[a2a.TaskID]*task
}

// Agent makes the agent for a team that is to be served on a port. It reads the members' cards, as each task will again.
func Agent(ctx context.Context, t team.Team, find team.Finder, runs *team.Manager, port int) (host.Agent, team.Roster, error) {
	roster := team.Gather(ctx, t.Members, find)
	for _, address := range under(roster) {
		if at, err := url.Parse(address); err == nil && origin.IsLoopback(at.Hostname()) && at.Port() == strconv.Itoa(port) {
			return host.Agent{}, roster, fault.New(fault.Usage, "%s would be a member of itself, at %s: that is a cycle", t.Name, address)
		}
	}

	if len(t.Steps) > 0 {
		if err := (&team.Plan{Request: t.Name, Steps: t.Steps}).Check(roster); err != nil {
			return host.Agent{}, roster, err
		}
	}

	e := &executor{team: t, find: find, runs: runs, id: uuid.NewString(), tasks: map[a2a.TaskID]*task{}}
	return host.Agent{Path: "team", Card: cardOf(t, roster), Executor: e}, roster, nil
}

func (e *executor) taskOf(id a2a.TaskID) *task {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.tasks[id]
}

// remember keeps a task or, given nil, forgets it.
func (e *executor) remember(id a2a.TaskID, t *task) {
	e.mu.Lock()
	defer e.mu.Unlock()

	e.tasks[id] = t
	if t == nil {
		delete(e.tasks, id)
	}
}

func (e *executor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		out := &outlet{request: request, yield: yield}
		message := host.ReadMessage(request.Message)
		t := e.taskOf(request.TaskID)
		if t != nil {
			if err := t.answer(message); err != nil {
				yield(nil, err)
				return
			}
		} else {
			out.emit(a2a.NewSubmittedTask(request, request.Message))
			r, err := e.start(ctx, message)
			if why := fault.From(err); why != nil {
				out.status(a2a.TaskStateRejected, protocol.Part{Content: strings.Join(append([]string{why.Message}, why.Details...), "\n")})
				return
			}

			t = &task{run: r, told: map[string]string{}}
			e.remember(request.TaskID, t)
		}

		if !t.follow(ctx, out) {
			e.remember(request.TaskID, nil)
			t.run.Cancel() // Of a run that is over, there is nothing to cancel.
		}
	}
}

func (e *executor) start(ctx context.Context, message *protocol.Message) (*team.Run, error) {
	metadata, _ := jsondoc.Parse(message.Metadata)
	trail := metadata.Get(Extension).Items()
	if len(trail) >= deepest || slices.ContainsFunc(trail, func(id *jsondoc.Value) bool { return id.Str() == e.id }) {
		return nil, fault.New(fault.Usage, "%s was asked by a team that it had asked itself: that is a cycle", e.team.Name)
	}

	var input *jsondoc.Value
	for _, part := range message.Parts {
		data, _ := jsondoc.Parse(part.Content)
		if part.Kind != protocol.TextPart && (part.Kind != protocol.DataPart || data.Kind() != jsondoc.Object) {
			return nil, fault.New(fault.Usage, "A team takes text, and an object of values; it cannot pass on files or other data")
		}

		for i := 0; part.Kind == protocol.DataPart && i < data.Len(); i++ {
			input = input.With(data.Members()[i].Key, data.Members()[i].Value)
		}
	}

	roster := team.Gather(ctx, e.team.Members, e.find)
	return e.runs.Start(team.Order{
		Team: e.team.Name, Plan: team.Draft(e.team, roster, cmp.Or(message.Text(), e.team.Request), input), Roster: roster,
		Metadata: jsondoc.NewObject(jsondoc.Pair(Extension, jsondoc.NewArray(append(slices.Clip(trail), jsondoc.NewString(e.id))...))).String(),
	})
}

func (e *executor) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if t := e.taskOf(request.TaskID); t != nil {
			e.remember(request.TaskID, nil)
			t.run.Cancel()
		}
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}
