package mcp

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
)

// elsewhereInterval is the pause between looks at a run that another process records.
const elsewhereInterval = 50 * time.Millisecond

// messageArguments are what send and reply share.
type messageArguments struct {
	agentArguments
	Text            string         `json:"text"`
	Data            *jsondoc.Value `json:"data"`
	Files           []string       `json:"files"`
	Skill           string         `json:"skill"`
	Metadata        *jsondoc.Value `json:"metadata"`
	RequestMetadata *jsondoc.Value `json:"requestMetadata"`
	Extensions      []string       `json:"extensions"`
	SkipValidation  bool           `json:"skipValidation"`
}

func (m messageArguments) isEmpty() bool { return m.Text == "" && m.Data == nil && len(m.Files) == 0 }

type sendArguments struct {
	messageArguments
	ContextID string       `json:"contextId"`
	Delivery  run.Delivery `json:"delivery"`
}

func send(ctx context.Context, c *call, arguments sendArguments) (*runResult, error) {
	if arguments.isEmpty() {
		return nil, fault.New(fault.Usage, "There is nothing to send").WithHint(`Give "text", "data" or "files".`)
	}

	agent, err := c.findAgent(ctx, arguments.agentArguments)
	if err != nil {
		return nil, err
	}

	agent, err = c.bench.ChooseTarget(ctx, agent)
	if err != nil {
		return nil, err
	}

	req, err := c.newRequest(agent, arguments.messageArguments)
	if err != nil {
		return nil, err
	}
	req.ContextID = arguments.ContextID
	req.Delivery = arguments.Delivery

	ctx = traffic.WithAgent(ctx, agent.Card.Name)
	agent, err = c.loadSkill(ctx, agent, req)
	if err != nil {
		return nil, err
	}

	started, err := c.bench.Send(ctx, agent, req, nil)
	if err != nil {
		return nil, withRequestHint(err)
	}

	return c.finishTurn(ctx, started)
}

type replyArguments struct {
	messageArguments
	Run      string `json:"run"`
	Decision string `json:"decision"`
}

func reply(ctx context.Context, c *call, arguments replyArguments) (*runResult, error) {
	if arguments.isEmpty() && arguments.Decision == "" {
		return nil, fault.New(fault.Usage, "There is nothing to send").
			WithHint(`Give "text", "data", "files" or "decision".`)
	}

	summary, err := c.findRun(arguments.Run)
	if err != nil {
		return nil, err
	}

	started, err := c.startReply(ctx, summary, arguments)
	if err != nil {
		return nil, withRequestHint(err)
	}

	return c.finishTurn(ctx, started)
}

// startReply refuses a second turn while one is under way, since a task would take only one of the two answers.
func (c *call) startReply(ctx context.Context, summary run.Summary, arguments replyArguments) (*run.Run, error) {
	busy := fault.New(fault.Usage, "The last turn of this conversation is still running").
		WithHint(`Nothing was sent. Call read_run with "wait", or cancel.`)

	conversation, _ := c.bench.History.ConversationOf(summary.ID)
	if _, isTaken := c.replying.LoadOrStore(conversation.Key(), true); isTaken {
		return nil, busy
	}
	defer c.replying.Delete(conversation.Key())

	agent, earlier, err := c.findConversation(ctx, summary, arguments.agentArguments)
	if err != nil {
		return nil, err
	}
	if isRunning(earlier.Snapshot()) {
		return nil, busy
	}

	req, err := c.newRequest(agent, arguments.messageArguments)
	if err != nil {
		return nil, err
	}
	if arguments.Decision != "" {
		req.Decision = request.DecisionOf(arguments.Decision == "approve")
	}

	req, err = request.Inherit(earlier, req)
	if err != nil {
		return nil, err
	}

	ctx = traffic.WithAgent(ctx, agent.Card.Name)
	agent, err = c.loadSkill(ctx, agent, req)
	if err != nil {
		return nil, err
	}

	next, err := c.bench.SendNext(ctx, agent, earlier, req, nil)
	if err != nil {
		return nil, earlier.Mask().Error(err) // It may be the agent's, from reading the task.
	}

	return next, nil
}

// findConversation returns the newest run of a run's conversation, and its agent in that environment and interface.
func (c *call) findConversation(
	ctx context.Context,
	summary run.Summary,
	arguments agentArguments,
) (agent workbench.Agent, earlier *run.Run, err error) {
	w, err := c.workspace()
	if err != nil {
		return agent, nil, err
	}

	environment, err := w.Environment(summary.Environment)
	if err != nil {
		return agent, nil, err
	}

	agent, err = c.findAgentIn(ctx, environment, arguments)
	if err != nil {
		return agent, nil, err
	}

	earlier, err = c.bench.LastRunAfter(agent, summary.ID)
	if err != nil {
		return agent, nil, fault.From(err).WithHint("Nothing was sent. Start a new conversation with send.")
	}

	agent, err = c.bench.ChooseTarget(ctx, agent.WithInterfaceOf(earlier))
	if err == nil && agent.Target.Origin() != earlier.Target().Origin() { // Its metadata may hold a secret.
		err = fault.New(fault.Usage, "The card now names another origin than the conversation's").
			WithHint("Nothing was sent. Start a new conversation with send.")
	}

	return agent, earlier, err
}

// newRequest reads the files, and puts in the variables. The agent's target must have been chosen.
func (c *call) newRequest(agent workbench.Agent, m messageArguments) (request.Request, error) {
	req := request.Request{
		Skill:           m.Skill,
		Metadata:        m.Metadata.String(),
		RequestMetadata: m.RequestMetadata.String(),
		Extensions:      m.Extensions,
		SkipValidation:  m.SkipValidation,
	}

	if m.Text != "" {
		req.Parts = append(req.Parts, request.TextPart(m.Text))
	}
	if m.Data != nil {
		req.Parts = append(req.Parts, request.DataPart(m.Data))
	}

	for _, named := range m.Files {
		path, err := c.confine(agent.Environment.Workspace, named)
		if err != nil {
			return req, err
		}

		part, err := request.FilePart(path, nil)
		if err != nil {
			return req, err
		}
		req.Parts = append(req.Parts, part)
	}

	return req.Expand(agent.Variables())
}

// loadSkill is the last step before a message leaves, so it also fails if the call has ended.
func (c *call) loadSkill(ctx context.Context, agent workbench.Agent, req request.Request) (workbench.Agent, error) {
	agent, err := c.bench.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return agent, err
	}

	if missing := agent.Card.MissingExtensions(req.Extensions); len(missing) > 0 {
		c.warn(`The card requires extensions that "extensions" does not list: ` + strings.Join(missing, " "))
	}

	return agent, context.Cause(ctx)
}

// finishTurn waits for a turn that this call started. It fails only if the run could not be followed: a task that
// failed is a result.
func (c *call) finishTurn(ctx context.Context, r *run.Run) (*runResult, error) {
	c.await(ctx, r)
	if isCanceledByClient(ctx) {
		r.CancelWhenTaskKnown()
		return nil, context.Cause(ctx)
	}

	if refusal := r.Snapshot().Refusal; refusal != nil {
		return nil, refusal
	}

	result, failure := c.describeRun(r)
	if failure != nil {
		return result, failure
	}

	return result, nil
}

// await returns when a run's turn is over, or the call is.
func (c *call) await(ctx context.Context, r *run.Run) {
	c.watch(func() string {
		snapshot := r.Snapshot()
		return "Run " + r.ID.String() + " is " + string(snapshot.State) + ", after " + human.Count(snapshot.Events, "event")
	})

	select {
	case <-r.Done():
	case <-ctx.Done():
	}

	for r.Snapshot().IsElsewhere && ctx.Err() == nil { // Another process's turn has no channel here.
		_ = clock.Sleep(ctx, clock.System, elsewhereInterval) // The loop sees that the context has ended.
	}
}

// isRunning is false for a run that only listens while the user signs in.
func isRunning(snapshot run.Snapshot) bool {
	return snapshot.Live && snapshot.State.Task() != protocol.AuthRequired
}
