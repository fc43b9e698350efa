package question

// This file is about questions that come from a model's tools: an approval, or a result that the user must give.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// anyResult stands in for the schema of a tool that gives none.
var anyResult = jsondoc.MustParse(`{
	"type": "object",
	"required": ["` + framework.ResultKey + `"],
	"properties": {"` + framework.ResultKey + `": {"type": "string"}},
	"additionalProperties": true
}`)

// IsApproval reports whether all that is asked is whether some tools may run.
func (q Question) IsApproval() bool {
	wantsValue := func(pause framework.Pause) bool { return !pause.NeedsApproval }
	return len(q.Pauses) > 0 && !slices.ContainsFunc(q.Pauses, wantsValue)
}

// Summary puts the question in a few words. It is empty if the agent gave none.
func (q Question) Summary() string {
	var tools []string
	for _, pause := range q.Pauses {
		tools = append(tools, pause.Call.Tool)
	}

	switch {
	case q.IsApproval():
		return "Approve " + strings.Join(tools, ", ") + "?"
	case q.Text == "" && len(tools) > 0:
		return "What is the result of " + strings.Join(tools, ", ") + "?"
	default:
		return q.Text
	}
}

// describePauses takes the question's words and its schema from its tool calls.
func (q *Question) describePauses() {
	var prompts []string
	for _, pause := range q.Pauses {
		if pause.Prompt != "" {
			prompts = append(prompts, pause.Prompt)
		}
	}

	if q.Text != "" && (len(q.Pauses) == 0 || !framework.IsStockPrompt(q.Text)) {
		prompts = append(prompts, q.Text)
	}
	q.Text = strings.Join(prompts, "\n")

	switch {
	case len(q.Pauses) == 0 || q.IsApproval():
	case len(q.Pauses) > 1:
		q.Contract = card.NewContract(q.schemaOfAll(), card.Inferred)
	case q.Pauses[0].Schema != nil:
		q.Contract = card.NewContract(q.Pauses[0].Schema, card.Inline)
	case q.Pauses[0].TakesToolResult():
		q.Contract = card.NewContract(anyResult, card.Inferred)
	}
}

// schemaOfAll describes an object that has a member for each of several calls.
func (q Question) schemaOfAll() *jsondoc.Value {
	keys := q.pauseKeys()
	properties := jsondoc.NewObject()

	for i, pause := range q.Pauses {
		field := cmp.Or(pause.Schema, anyResult)
		title := pause.Call.Tool
		if pause.NeedsApproval {
			field = jsondoc.MustParse(`{"type": "boolean"}`)
			title = "Approve " + title
		}

		field = field.
			With("$id", jsondoc.NewString("call-"+strconv.Itoa(i))). // Its references stay its own.
			With("title", jsondoc.NewString(title)).
			With("description", jsondoc.NewString(pause.Call.Arguments))
		properties = properties.With(keys[i], field)
	}

	return jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("object")),
		jsondoc.Pair("required", jsondoc.NewStrings(keys...)),
		jsondoc.Pair("properties", properties),
	)
}

// pauseKeys names each call by its tool. A tool's second call is "tool 2".
func (q Question) pauseKeys() []string {
	counts := map[string]int{}

	keys := make([]string, len(q.Pauses))
	for i, pause := range q.Pauses {
		tool := pause.Call.Tool
		counts[tool]++

		keys[i] = tool
		if counts[tool] > 1 {
			keys[i] += " " + strconv.Itoa(counts[tool])
		}
	}

	return keys
}

// Decide returns the parts that approve or reject every call of an approval.
func (q Question) Decide(approved bool) []protocol.Part {
	var parts []protocol.Part
	for _, pause := range q.Pauses {
		parts = append(parts, pause.Decide(approved))
	}

	return parts
}

// AsToolResults makes the first part of an answer the result of the calls that wait for one. Words never stand
// for an approval, and an answer that already is a tool's result is left alone.
func (q Question) AsToolResults(parts []protocol.Part) []protocol.Part {
	isResult := func(part protocol.Part) bool { return framework.RoleOf(part) == framework.ToolResult }
	takesResult := slices.ContainsFunc(q.Pauses, framework.Pause.TakesToolResult) && !q.IsApproval()
	if !takesResult || len(parts) == 0 || slices.ContainsFunc(parts, isResult) {
		return parts
	}

	var value *jsondoc.Value
	switch first := parts[0]; first.Kind {
	case protocol.TextPart:
		value = jsondoc.NewString(first.Content)
	case protocol.DataPart:
		value, _ = jsondoc.Parse(first.Content) // It has been validated.
	default:
	}

	results := q.resultsFrom(value)
	if len(results) == 0 {
		return parts
	}

	metadata, _ := jsondoc.Parse(parts[0].Metadata)
	for i := range results {
		results[i].Metadata = withMembers(results[i].Metadata, metadata)
	}

	return append(results, parts[1:]...)
}

// resultsFrom returns a result for each call that a value answers.
func (q Question) resultsFrom(value *jsondoc.Value) []protocol.Part {
	if value != nil && len(q.Pauses) == 1 {
		return []protocol.Part{q.Pauses[0].Answer(value)}
	}

	var results []protocol.Part
	for i, key := range q.pauseKeys() {
		member := value.Get(key)

		switch pause := q.Pauses[i]; {
		case member == nil:
		case pause.NeedsApproval:
			results = append(results, pause.Decide(member.IsTrue()))
		default:
			results = append(results, pause.Answer(member))
		}
	}

	return results
}

// withMembers adds another object's members to a metadata object.
func withMembers(metadata string, other *jsondoc.Value) string {
	merged, _ := jsondoc.Parse(metadata)
	for key, value := range other.EachMember {
		merged = merged.With(key, value)
	}

	return merged.String()
}
