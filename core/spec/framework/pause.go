package framework

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Pause is a tool call that waits for the user: for an approval, or for its result.
type Pause struct {
	// Call is the call that waits. For an approval it is the call that would run.
	Call          Call
	NeedsApproval bool
	// Prompt is what the tool says to the user, if anything.
	Prompt string
	// Schema describes the result. It is nil for an approval, and if the tool does not say.
	Schema *jsondoc.Value

	// answered is the call that a tool result must answer. It is nil if the framework takes bare data.
	answered   *Call
	resultMark mark
	// decision is the boolean member of an approval's answer.
	decision string
}

// ResultKey is the member of a tool's response that holds a result which is not an object.
const ResultKey = "result"

// ReadPause reads a part of a question, and reports whether it is a call that waits.
func ReadPause(part protocol.Part) (Pause, bool) {
	if part.Kind != protocol.DataPart {
		return Pause{}, false
	}

	role, c := identify(part)
	if role == ToolCall {
		return c.readLongRunningCall(part)
	}

	for i := range conventions {
		if pause, found := conventions[i].suspension.read(part); found {
			return pause, true
		}
	}

	return Pause{}, false
}

func (c *convention) readLongRunningCall(part protocol.Part) (Pause, bool) {
	call := ReadCall(part)
	arguments, _ := jsondoc.Parse(call.Arguments)
	pause := Pause{Call: call, answered: &call, resultMark: c.toolResult[0]}

	if call.Tool == c.confirmation.tool {
		pause.NeedsApproval = true
		pause.decision = c.confirmation.decision
		if original := arguments.Get(c.confirmation.call); original != nil {
			pause.Call = callIn(original)
		}

		// The stock hint tells a program how to respond, which a person need not read.
		if hint := arguments.At(c.confirmation.hint).Str(); !strings.Contains(hint, "FunctionResponse") {
			pause.Prompt = hint
		}
		return pause, true
	}

	pause.Prompt = cmp.Or(arguments.Get("question").Str(), arguments.Get("message").Str())
	pause.Schema = schemaIn(cmp.Or(arguments.Get("response_schema"), arguments.Get("responseSchema")))
	return pause, hasMark(part.Metadata, c.longRunning)
}

func (k suspensionKeys) read(part protocol.Part) (Pause, bool) {
	if k.payload == "" {
		return Pause{}, false
	}

	data, _ := jsondoc.Parse(part.Content)
	payload := data.Get(k.payload)
	schema := schemaIn(cmp.Or(data.Get(k.schema), payload.Get(k.schema)))
	if payload == nil && schema == nil {
		return Pause{}, false
	}

	call := Call{
		Tool:      payload.Get(k.tool).Str(),
		Arguments: cmp.Or(payload.Get(k.arguments), jsondoc.NewObject()).String(),
	}

	takesDecision := schema == nil || schema.Get("properties").Get(k.decision) != nil
	if call.Tool != "" && payload.Get(k.payload) == nil && takesDecision {
		return Pause{Call: call, NeedsApproval: true, decision: k.decision}, true
	}

	return Pause{Call: call, Schema: schema}, true
}

// schemaIn returns a schema that is an object, or JSON inside a string. Anything else gives nil.
func schemaIn(value *jsondoc.Value) *jsondoc.Value {
	if value.Kind() == jsondoc.String {
		value, _ = jsondoc.ParseTree(value.Str())
	}
	if value.Kind() != jsondoc.Object {
		return nil
	}

	return value
}

// TakesToolResult reports whether the answer must be a tool's result, rather than bare data or text.
func (p Pause) TakesToolResult() bool { return p.answered != nil }

// Decide returns the part that approves or rejects the call.
func (p Pause) Decide(approved bool) protocol.Part {
	return p.Answer(jsondoc.NewObject(jsondoc.Pair(p.decision, jsondoc.NewBool(approved))))
}

// Answer returns the part that gives the call a value.
func (p Pause) Answer(value *jsondoc.Value) protocol.Part {
	if p.answered == nil {
		return protocol.Part{Kind: protocol.DataPart, Content: value.String()}
	}

	if value.Kind() != jsondoc.Object {
		value = jsondoc.NewObject(jsondoc.Pair(ResultKey, value))
	}

	response := jsondoc.NewObject(
		jsondoc.Pair("id", jsondoc.NewString(p.answered.ID)),
		jsondoc.Pair("name", jsondoc.NewString(p.answered.Tool)),
		jsondoc.Pair("response", value),
	)
	metadata := jsondoc.NewObject(jsondoc.Pair(p.resultMark.key, jsondoc.MustParse(p.resultMark.value)))

	return protocol.Part{Kind: protocol.DataPart, Content: response.String(), Metadata: metadata.String()}
}

// DecisionIn reads a part that the user sent, and reports whether it decides on this call.
func (p Pause) DecisionIn(part protocol.Part) (approved, decides bool) {
	data, _ := jsondoc.Parse(part.Content)
	if p.answered != nil {
		if data.Get("id").Str() != p.answered.ID {
			return false, false
		}
		data = data.Get("response")
	}

	decision := data.Get(p.decision)
	return decision.IsTrue(), decision.Kind() == jsondoc.Bool
}

// IsStockPrompt reports whether a text is what a framework says of any tool that pauses.
func IsStockPrompt(text string) bool {
	return text != "" && slices.ContainsFunc(conventions, func(c convention) bool { return c.suspension.stockPrompt == text })
}
