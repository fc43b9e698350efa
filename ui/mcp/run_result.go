package mcp

import (
	"cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/jsonview"
)

// runResult is a run as the assistant sees it. All of it comes from the run's masked copy.
type runResult struct {
	Run          string `json:"run" jsonschema:"The id for reply, cancel and read_run"`
	State        string `json:"state"`
	StillRunning bool   `json:"stillRunning,omitempty"`
	Next         string `json:"next,omitempty" jsonschema:"What to do next, in A2A Desk's own words"`

	Answer string `json:"answer,omitempty" jsonschema:"The answer's text, without thoughts and tool calls"`
	content
	Artifacts []artifact     `json:"artifacts,omitempty"`
	Question  *askedQuestion `json:"question,omitempty"`
	Failure   string         `json:"failure,omitempty" jsonschema:"Why the task did not complete, in the agent's words"`
	Findings  []runFinding   `json:"findings,omitempty" jsonschema:"Flaws in what the agent sent"`
	ToolCalls []toolCall     `json:"toolCalls,omitempty"`
	Thoughts  []string       `json:"thoughts,omitempty"`
	Progress  []string       `json:"progress,omitempty" jsonschema:"The latest that the agent said along the way"`

	AgentName   string  `json:"agentName"`
	Environment string  `json:"environment,omitempty"`
	Interface   string  `json:"interface"`
	TaskID      string  `json:"taskId,omitempty"`
	ContextID   string  `json:"contextId,omitempty"`
	Events      int     `json:"events"`
	TookMS      float64 `json:"tookMs"`
	Tokens      int     `json:"tokens,omitempty"`
	Masked      bool    `json:"masked,omitempty" jsonschema:"Secrets in what the agent sent are masked here"`
}

// content is the parts of a message or an answer that are not text.
type content struct {
	Data  []*jsondoc.Value `json:"data,omitempty"`
	Files []file           `json:"files,omitempty" jsonschema:"Described, and never inlined"`
}

type file struct {
	Name      string `json:"name,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Bytes     int    `json:"bytes,omitempty"`
	URL       string `json:"url,omitempty"`
}

type artifact struct {
	Name    string `json:"name"`
	Outline string `json:"outline"`
}

type askedQuestion struct {
	Text string `json:"text,omitempty"`
	content
	Schema        *jsondoc.Value `json:"schema,omitempty" jsonschema:"What the data of a reply must match"`
	Initial       *jsondoc.Value `json:"initial,omitempty" jsonschema:"What the agent has filled in already"`
	Rejections    []string       `json:"rejections,omitempty" jsonschema:"Why it refused the last answer"`
	NeedsDecision bool           `json:"needsDecision,omitempty"`
	ToolCalls     []toolCall     `json:"toolCalls,omitempty" jsonschema:"Those that wait for a decision or a result"`
}

type toolCall struct {
	Tool      string         `json:"tool"`
	Arguments *jsondoc.Value `json:"arguments,omitempty"`
	Result    *jsondoc.Value `json:"result,omitempty"`
	Approval  string         `json:"approval,omitempty"`
}

type runFinding struct {
	finding.Finding
	Count int `json:"count,omitempty"`
}

// describeRun also returns the fault that stopped the run, if it has stopped for one.
func (c *call) describeRun(r *run.Run) (*runResult, *fault.Fault) {
	c.readOn = `Call read_run for run "` + r.ID.String() + `", ` + withCutPointer

	c.bench.Store.Flush() // A run's id is given out only once the run would survive a kill.
	snapshot := r.Snapshot()
	if snapshot.SaveFault != nil {
		c.warn(snapshot.SaveFault.Message)
	}

	summary, _ := c.bench.Runs.Get(r.ID)
	result := &runResult{
		Run:          r.ID.String(),
		State:        string(snapshot.State),
		StillRunning: isRunning(snapshot),
		AgentName:    r.Setup.Agent,
		Environment:  r.Setup.Environment,
		Interface:    r.Target().Title(),
		TaskID:       snapshot.TaskID,
		ContextID:    snapshot.ContextID,
		Events:       snapshot.Events,
		TookMS:       jsonview.Milliseconds(summary.Latency()),
		Masked:       snapshot.Masked,
	}

	result.setAnswer(r.Answer())
	result.Next = nextStep(snapshot, result.Question)

	for _, found := range r.Findings() {
		result.Findings = append(result.Findings, runFinding{Finding: found.Finding, Count: found.Count})
	}

	if result.StillRunning {
		return result, nil
	}

	return result, snapshot.Fault
}

func (r *runResult) setAnswer(said answer.Answer) {
	r.Answer = said.Text()
	r.content = contentOf(said.Parts())
	r.Question = describeQuestion(said.Question)
	r.Failure = said.Failure
	r.Progress = said.Progress
	r.Tokens = said.Usage.Total

	for _, result := range said.Results {
		if result.IsArtifact() {
			r.Artifacts = append(r.Artifacts, artifact{Name: result.Title, Outline: result.Outline()})
		}
	}

	for _, thought := range said.Thoughts {
		r.Thoughts = append(r.Thoughts, thought.Text)
	}

	for _, made := range said.Tools {
		r.ToolCalls = append(r.ToolCalls, toolCall{
			Tool:      made.Tool,
			Arguments: valueOf(made.Arguments),
			Result:    valueOf(made.Result),
			Approval:  string(made.Approval),
		})
	}
}

func contentOf(parts []protocol.Part) content {
	var all content
	for _, part := range parts {
		described := file{Name: part.Filename, MediaType: part.MediaType}

		switch part.Kind {
		case protocol.DataPart:
			all.Data = append(all.Data, cmp.Or(valueOf(part.Content), jsondoc.NewNull()))
		case protocol.FilePart:
			described.Bytes = len(part.Content)
			all.Files = append(all.Files, described)
		case protocol.LinkPart:
			described.URL = part.Content
			all.Files = append(all.Files, described)
		default:
		}
	}

	return all
}

// valueOf returns nil for no text, and a string for text that is not JSON.
func valueOf(text string) *jsondoc.Value {
	value, err := jsondoc.Parse(text)
	if err != nil && text != "" {
		return jsondoc.NewString(text)
	}

	return value
}

func describeQuestion(message *protocol.Message) *askedQuestion {
	if message == nil {
		return nil
	}

	asked := question.FromMessage(message)
	described := &askedQuestion{Text: asked.Text, Initial: asked.Initial, NeedsDecision: asked.IsApproval()}

	for _, problem := range asked.Rejections {
		described.Rejections = append(described.Rejections, problem.String())
	}

	for _, pause := range asked.Pauses {
		described.ToolCalls = append(described.ToolCalls, toolCall{
			Tool:      pause.Call.Tool,
			Arguments: valueOf(pause.Call.Arguments),
		})
	}

	if asked.Contract != nil {
		described.Schema = asked.Contract.Doc
	} else {
		described.content = contentOf(question.WordsOf(message))
	}

	return described
}

// nextStep never quotes the agent, because an assistant will do as it says.
func nextStep(snapshot run.Snapshot, asked *askedQuestion) string {
	state := snapshot.State.Task()

	switch {
	case isRunning(snapshot):
		return `The task is still running. Call read_run with "wait" for its outcome, or cancel.`
	case state == protocol.AuthRequired:
		return "The task waits for a sign-in. Ask the user to sign in, in the window or with `a2adesk auth login`, " +
			"and then call reply."
	case state.IsWaiting() && asked != nil && asked.NeedsDecision:
		return `The task asks whether some tool calls may run. Call reply with a "decision", or cancel.`
	case state.IsWaiting() && asked != nil && asked.Schema != nil:
		return `The task asks a question. Call reply with "data" that matches its schema, or cancel.`
	case state.IsWaiting():
		return `The task asks a question. Call reply with "text", or cancel.`
	case isUnfinished(snapshot):
		return `The task is unfinished, and is not being followed. Call read_run with "wait" to follow it again.`
	default:
		return ""
	}
}

// isUnfinished reports whether the task was still at work when it was last heard of.
func isUnfinished(snapshot run.Snapshot) bool {
	state := snapshot.Status.State
	mayLiveOn := snapshot.Fault == nil || snapshot.Fault.Transient() || snapshot.Fault.Code == fault.Stopped

	return state != "" && !state.IsSettled() && mayLiveOn
}
