package jsonview

import (
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/run/timeline"
	"a2adesk/core/run/trace"
)

// ListedTrace is a trace without its calls.
type ListedTrace struct {
	ID       trace.ID       `json:"id"`
	Title    string         `json:"title"`
	Started  time.Time      `json:"started"`
	Duration float64        `json:"durationMs"`
	State    timeline.State `json:"state"`
	Agents   []string       `json:"agents"`
	Count    int            `json:"callCount"`
	// Marks says whether any call had a fault injected, or was mocked.
	Marks []string `json:"marks,omitempty"`
}

// Trace is a whole trace.
type Trace struct {
	ListedTrace
	Calls []Call `json:"calls"`
	// SlowestPath has the calls' runs.
	SlowestPath []string    `json:"slowestPath"`
	OwnTimes    []AgentTime `json:"ownTimes"`
}

// Call is one call of a trace. Its times count from the start of the trace.
type Call struct {
	Run       string `json:"run"`
	Turn      int    `json:"turn"`
	SenderRun string `json:"senderRun,omitempty"`
	Caller    string `json:"caller"`
	Agent     string `json:"agent"`
	Skill     string `json:"skill,omitempty"`
	Title     string `json:"title"`
	Interface string `json:"interface"`
	TaskID    string `json:"taskId,omitempty"`
	MessageID string `json:"messageId,omitempty"`

	// These four are null for a call with no parent.
	Parent     *string     `json:"parent"`
	ParentTurn *int        `json:"parentTurn"`
	LinkedBy   *trace.Link `json:"linkedBy"`
	IsCertain  *bool       `json:"certain"`

	IsAmbiguous bool `json:"ambiguous,omitempty"`

	State   timeline.State `json:"state"`
	Outcome string         `json:"outcome"`
	IsOpen  bool           `json:"open,omitempty"`
	Start   float64        `json:"startMs"`
	End     float64        `json:"endMs"`
	OwnTime float64        `json:"ownMs"`
	Events  int            `json:"events"`

	IsRepeat bool              `json:"repeat,omitempty"`
	Injected string            `json:"injected,omitempty"`
	IsMocked bool              `json:"mocked,omitempty"`
	Findings []finding.Finding `json:"findings"`
}

// AgentTime is the time that an agent spent outside its own calls.
type AgentTime struct {
	Agent   string  `json:"agent"`
	Calls   int     `json:"calls"`
	OwnTime float64 `json:"ownMs"`
}

// NewListedTrace describes a trace in a list.
func NewListedTrace(t *trace.Trace) ListedTrace {
	return ListedTrace{
		ID:       t.ID,
		Title:    t.Title,
		Started:  t.Start,
		Duration: Milliseconds(t.End.Sub(t.Start)),
		State:    t.State(),
		Agents:   t.CalledAgents(),
		Count:    len(t.Calls),
		Marks:    t.Marks(),
	}
}

// NewTrace describes a trace.
func NewTrace(t *trace.Trace) Trace {
	view := Trace{ListedTrace: NewListedTrace(t)}

	for _, call := range t.Calls {
		view.Calls = append(view.Calls, newCall(t, call))
	}
	for _, call := range t.SlowestPath {
		view.SlowestPath = append(view.SlowestPath, call.Run.String())
	}
	for _, spent := range t.AgentTimes() {
		own := AgentTime{Agent: spent.Agent, Calls: spent.Calls, OwnTime: Milliseconds(spent.OwnTime)}
		view.OwnTimes = append(view.OwnTimes, own)
	}

	return view
}

func newCall(t *trace.Trace, call *trace.Call) Call {
	view := Call{
		Run:         call.Run.String(),
		Turn:        call.Turn,
		Caller:      call.Caller,
		Agent:       call.Agent,
		Skill:       call.Skill,
		Title:       call.Title,
		Interface:   call.Interface,
		TaskID:      call.TaskID,
		MessageID:   call.MessageID,
		IsAmbiguous: call.IsAmbiguous,
		State:       call.State,
		Outcome:     call.Outcome,
		IsOpen:      call.IsOpen,
		Start:       Milliseconds(call.Start.Sub(t.Start)),
		End:         Milliseconds(call.End.Sub(t.Start)),
		OwnTime:     Milliseconds(call.OwnTime),
		Events:      call.Events,
		IsRepeat:    call.IsRepeat,
		Injected:    call.Injected,
		IsMocked:    call.IsMocked,
		Findings:    EmptyIfNil(call.Findings),
	}

	if call.SenderRun != 0 {
		view.SenderRun = call.SenderRun.String()
	}
	if parent := call.Parent; parent != nil {
		view.Parent = new(parent.Run.String())
		view.ParentTurn = new(parent.Turn)
		view.LinkedBy = new(call.LinkedBy)
		view.IsCertain = new(call.IsCertain())
	}

	return view
}
