package framework

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Call is a model's call of a tool.
type Call struct {
	// ID is empty if the framework gives none.
	ID   string
	Tool string
	// Arguments is JSON.
	Arguments string
}

// Result is what a tool returned.
type Result struct {
	CallID string
	Tool   string
	// Value is JSON.
	Value string
}

// codeTool names the calls in which a model runs code of its own, which have no name.
const codeTool = "code"

// ReadCall reads a part whose role is ToolCall.
func ReadCall(part protocol.Part) Call {
	data, _ := jsondoc.Parse(part.Content)
	return callIn(data)
}

func callIn(data *jsondoc.Value) Call {
	if data.Get("name") == nil {
		return Call{Tool: codeTool, Arguments: data.String()}
	}

	return Call{
		ID:        data.Get("id").Str(),
		Tool:      data.Get("name").Text(),
		Arguments: cmp.Or(data.Get("args"), jsondoc.NewObject()).String(),
	}
}

// ReadResult reads a part whose role is ToolResult.
func ReadResult(part protocol.Part) Result {
	data, _ := jsondoc.Parse(part.Content)
	if data.Get("name") == nil {
		return Result{Tool: codeTool, Value: data.String()}
	}

	return Result{
		CallID: data.Get("id").Str(),
		Tool:   data.Get("name").Text(),
		Value:  cmp.Or(data.Get("response"), jsondoc.NewNull()).String(),
	}
}

// IsConfirmation reports whether a tool is only a framework's way of asking whether another may run.
func IsConfirmation(tool string) bool {
	for i := range conventions {
		if tool != "" && tool == conventions[i].confirmation.tool {
			return true
		}
	}

	return false
}

// Decision reports whether the result is the user's word on another call, and whether that was approved.
func (r Result) Decision() (approved, isDecision bool) {
	for i := range conventions {
		if keys := conventions[i].confirmation; r.Tool != "" && r.Tool == keys.tool {
			return member(r.Value, keys.decision).Bool(), true
		}
	}

	return false, false
}
