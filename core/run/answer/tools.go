package answer

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// ToolCall is a model's call of a tool, with what came of it. Checkpoints store its fields by name.
type ToolCall struct {
	framework.Call
	Position
	Author string
	// Result is JSON. It is empty until the tool has returned.
	Result string
	// Took is the time from the call to its result. It is zero if the two were not seen to arrive apart.
	Took time.Duration
	// Approval is empty unless the tool had to be approved.
	Approval Approval
}

// Approval says how a tool's call stands with the user.
type Approval string

// The states of an approval.
const (
	Awaited  Approval = "awaits approval"
	Approved Approval = "approved"
	Rejected Approval = "rejected"
)

// tools pairs calls with their results. Frameworks repeat both: in a question, an artifact and the history.
type tools struct {
	Calls []ToolCall
	// ByID maps a call's id to its index.
	ByID map[string]int
	// Asked holds the part that asks for each call's approval, by the call's index, until the user has decided.
	Asked map[int]protocol.Part
	// Sent holds the tool results in the user's last message. A run may see a decision before the call that it is for.
	Sent []protocol.Part
}

// addCall reports whether the call is new.
func (t *tools) addCall(part protocol.Part, at *origin) (isNew bool) {
	call := framework.ReadCall(part)
	if framework.IsConfirmation(call.Tool) {
		t.addPause(part, at)
		return false
	}

	if t.find(call, at.isCopy) >= 0 {
		return false
	}

	t.append(call, at)
	return true
}

// find returns the index of a known call, or -1. One without an id can be told from a new call only in a copy.
func (t *tools) find(call framework.Call, isCopy bool) int {
	if index, known := t.ByID[call.ID]; known && t.Calls[index].Tool == call.Tool {
		return index
	}
	if call.ID != "" || !isCopy {
		return -1
	}

	return slices.IndexFunc(t.Calls, func(known ToolCall) bool {
		return known.Tool == call.Tool && sameJSON(known.Arguments, call.Arguments)
	})
}

func (t *tools) append(call framework.Call, at *origin) (index int) {
	index = len(t.Calls)
	t.Calls = append(t.Calls, ToolCall{Call: call, Position: at.Position, Author: at.facts.Author})

	if call.ID != "" {
		if t.ByID == nil {
			t.ByID = map[string]int{}
		}
		t.ByID[call.ID] = index
	}

	return index
}

// addPause notes that a call awaits approval, if that is what a part says.
func (t *tools) addPause(part protocol.Part, at *origin) {
	pause, _ := framework.ReadPause(part)
	if !pause.NeedsApproval {
		return
	}

	// A call without an id that has been decided on is being made again.
	index := t.find(pause.Call, true)
	if index < 0 || (pause.Call.ID == "" && t.Calls[index].Approval != Awaited) {
		index = t.append(pause.Call, at)
	}

	call := &t.Calls[index]
	if call.Approval != "" {
		return
	}

	call.Approval = Awaited
	call.Result = ""
	if t.Asked == nil {
		t.Asked = map[int]protocol.Part{}
	}
	t.Asked[index] = part

	t.decide(index, t.Sent, at)
}

// addResult reports whether the result is new.
func (t *tools) addResult(part protocol.Part, at *origin) (isNew bool) {
	result := framework.ReadResult(part)
	if framework.IsConfirmation(result.Tool) {
		return false
	}

	index := t.callOf(result, at.isCopy)
	if index < 0 { // The call was made in a turn that this run did not see.
		index = t.append(framework.Call{ID: result.CallID, Tool: result.Tool}, at)
	}

	// While a call awaits approval, a framework gives the model a stand-in for its result.
	call := &t.Calls[index]
	if call.Approval == Awaited || (call.Result != "" && sameJSON(call.Result, result.Value)) {
		return false
	}

	call.Result = result.Value
	if !at.isCopy {
		call.Took = at.At - call.At
	}
	return true
}

// callOf returns the index of the call that a result answers, or -1.
func (t *tools) callOf(result framework.Result, isCopy bool) int {
	if index, known := t.ByID[result.CallID]; known {
		return index
	}

	for index, call := range slices.Backward(t.Calls) {
		isRepeat := isCopy && sameJSON(call.Result, result.Value)
		if call.Tool == result.Tool && call.ID == "" && (call.Result == "" || isRepeat) {
			return index
		}
	}

	return -1
}

// addReply takes in what the user sent: decisions, and the results of long-running tools.
func (t *tools) addReply(parts []protocol.Part, at *origin) {
	for index := range t.Asked {
		t.decide(index, parts, at)
	}

	t.Sent = framework.WithRole(parts, framework.ToolResult)
	for _, part := range t.Sent {
		t.addResult(part, &origin{Position: at.Position, isCopy: true}) // The wait for the user is not the tool's time.
	}
}

// decide settles a call that awaits approval, if one of the user's parts says how.
func (t *tools) decide(index int, parts []protocol.Part, at *origin) {
	pause, _ := framework.ReadPause(t.Asked[index])

	for _, part := range parts {
		approved, decides := pause.DecisionIn(part)
		if !decides {
			continue
		}

		call := &t.Calls[index]
		call.At = at.At // The wait for the user is not the tool's time.
		call.Approval = Rejected
		if approved {
			call.Approval = Approved
		}

		delete(t.Asked, index)
		return
	}
}

// sameJSON ignores the order of keys, which protobuf does not keep.
func sameJSON(a, b string) bool {
	if a == b {
		return true
	}

	first, _ := jsondoc.Parse(a)
	second, _ := jsondoc.Parse(b)
	return first != nil && jsondoc.Equal(first, second)
}

// HasFailed reports whether the tool's result is an error, as frameworks give one to the model.
func (c ToolCall) HasFailed() bool {
	result, _ := jsondoc.Parse(c.Result)
	return result.Len() == 1 && result.Get("error").Str() != ""
}

// AwaitsApprovedTool reports whether the user's last message approved a call, and no tool has returned since.
// Only a framework that reports its tools' results can show that.
func (b *Builder) AwaitsApprovedTool() bool {
	approves := func(part protocol.Part) bool {
		approved, _ := framework.ReadResult(part).Decision()
		return approved
	}

	return !b.Turn.HasToolResult && slices.ContainsFunc(b.Tools.Sent, approves)
}
