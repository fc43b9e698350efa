package mcp

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// collectArguments returns the arguments that a task's messages give a tool. If they are incomplete it asks for
// the rest, and if they are invalid it rejects the task. In both cases it returns nil.
func collectArguments(tool *card.Skill, messages []*protocol.Message, t *host.Turn) *jsondoc.Value {
	inputSchema, _ := tool.Input.Schema() // Without a usable schema, validation is left to the server.

	arguments := jsondoc.NewObject()
	for i, message := range messages {
		data := host.DataOf(message)

		switch {
		case data.Kind() == jsondoc.Object:
			arguments = mergeObjects(arguments, data)
		case data != nil:
			t.SendStatusText(protocol.Rejected, "The arguments of "+tool.ID+" must be a JSON object.")
			return nil
		case inputSchema != nil && strings.TrimSpace(message.Text()) != "":
			isAnswer := i > 0
			arguments = withTextArgument(arguments, inputSchema.Shape(), message.Text(), isAnswer)
		}
	}

	if inputSchema == nil {
		return arguments
	}

	problems, err := inputSchema.ForInput().Validate(arguments, nil)
	if err != nil {
		problems = []schema.Problem{schema.UncheckedProblem(err)}
	}
	if len(problems) == 0 {
		return arguments
	}

	missing := missingFields(arguments, inputSchema.Shape())
	if !onlyLacksFields(problems, missing) {
		t.SendStatusText(protocol.Rejected, describeProblems(tool, problems))
		return nil
	}

	question := protocol.Part{Content: tool.ID + " needs: " + strings.Join(missing, ", ") + "."}
	t.SendStatus(protocol.InputRequired, question, formPart(inputSchema, missing, len(messages)))
	return nil
}

// onlyLacksFields reports whether the missing fields account for all the problems.
func onlyLacksFields(problems []schema.Problem, missing []string) bool {
	for _, problem := range problems {
		if problem.Message != schema.RequiredMessage {
			return false
		}
	}
	return len(problems) == len(missing)
}

func describeProblems(tool *card.Skill, problems []schema.Problem) string {
	if len(problems) > maxListed {
		problems = problems[:maxListed]
	}

	lines := []string{"The arguments do not fit " + tool.ID + ":"}
	for _, problem := range problems {
		lines = append(lines, problem.String())
	}
	return strings.Join(lines, "\n")
}

// mergeObjects returns the members of both objects. Where they share a key, the later one wins.
func mergeObjects(earlier, later *jsondoc.Value) *jsondoc.Value {
	if earlier.Len() == 0 {
		return later
	}

	replaced := map[string]bool{}
	for _, key := range later.Keys() {
		replaced[key] = true
	}

	var members []jsondoc.Member
	for _, member := range earlier.Members() {
		if !replaced[member.Key] {
			members = append(members, member)
		}
	}

	members = append(members, later.Members()...)
	return jsondoc.NewObject(members...)
}

// missingFields returns the required fields that the arguments lack, in the schema's order.
func missingFields(arguments *jsondoc.Value, shape schema.Shape) []string {
	required := shape.Required()

	var missing []string
	for _, name := range shape.Names() {
		if required[name] && arguments.Get(name) == nil {
			missing = append(missing, name)
		}
	}
	return missing
}

// withTextArgument puts a message's text into a field, if there is only one that it can be meant for: the only
// missing field or, if nothing is required, the only free-text field. An answer to a question may also be read
// as JSON, such as a number.
func withTextArgument(arguments *jsondoc.Value, shape schema.Shape, text string, isAnswer bool) *jsondoc.Value {
	candidates := missingFields(arguments, shape)
	if len(shape.Required()) == 0 {
		candidates = freeTextFields(shape)
	}
	if len(candidates) != 1 {
		return arguments
	}

	field := candidates[0]
	if acceptsString(shape.Property(field)) {
		return arguments.With(field, jsondoc.NewString(text))
	}
	if !isAnswer {
		return arguments
	}

	value, err := jsondoc.Parse(text)
	if err != nil {
		return arguments
	}
	return arguments.With(field, value)
}

func freeTextFields(shape schema.Shape) []string {
	var names []string
	for _, name := range shape.Names() {
		field := shape.Property(name)
		if acceptsString(field) && field.Choices() == nil {
			names = append(names, name)
		}
	}
	return names
}

func acceptsString(field schema.Shape) bool {
	return field.Types()&schema.String != 0
}

// formPart asks for the missing fields with the Structured Input extension.
func formPart(inputSchema *schema.Schema, missing []string, questionNumber int) protocol.Part {
	marker := jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("input_schema")),
		jsondoc.Pair("id", jsondoc.NewString("question-"+strconv.Itoa(questionNumber))),
	)

	return protocol.Part{
		Kind:      protocol.DataPart,
		Content:   narrowSchema(inputSchema, missing).String(),
		MediaType: "application/schema+json",
		Metadata:  jsondoc.NewObject(jsondoc.Pair(card.StructuredInput, marker)).String(),
	}
}

// narrowSchema returns a schema of only the named fields, or the whole schema if they cannot be extracted from it.
func narrowSchema(input *schema.Schema, names []string) *jsondoc.Value {
	whole := input.Root().Value
	fields := input.Shape().PropertySchemas(func(name string) bool { return slices.Contains(names, name) })

	text := whole.String()
	refersToItself := strings.Contains(text, `"#/properties/`) || strings.Contains(text, `"#"`)
	if fields.Len() != len(names) || refersToItself {
		return whole
	}

	return jsondoc.NewObject(
		jsondoc.Pair("$schema", whole.Get("$schema")),
		jsondoc.Pair("type", whole.Get("type")),
		jsondoc.Pair("properties", fields),
		jsondoc.Pair("required", jsondoc.NewStrings(names...)),
		jsondoc.Pair("$defs", whole.Get("$defs")),
		jsondoc.Pair("definitions", whole.Get("definitions")),
	)
}
