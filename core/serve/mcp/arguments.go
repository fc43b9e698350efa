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

// argumentsFor returns what the task's messages give a tool. If that will not do, it asks for
// the rest or rejects the task, and returns nil.
func argumentsFor(tool *card.Skill, messages []*protocol.Message, t *host.Turn) *jsondoc.Value {
	loaded, _ := tool.Input.Schema() // Without one that can be used, the server is left to judge.
	arguments := jsondoc.NewObject()
	for i, message := range messages {
		switch data := (&host.Turn{Message: message}).Data(); {
		case data.Kind() == jsondoc.Object && arguments.Len() == 0:
			arguments = data
		case data.Kind() == jsondoc.Object:
			arguments = merged(arguments, data)
		case data != nil:
			t.Say(protocol.Rejected, "The arguments of "+tool.ID+" must be a JSON object.")
			return nil
		case loaded != nil && strings.TrimSpace(message.Text()) != "":
			arguments = withText(arguments, loaded.Shape(), message.Text(), i > 0)
		}
	}

	if loaded == nil {
		return arguments
	}

	problems, err := loaded.Validate(arguments, nil)
	if err != nil {
		problems = []schema.Problem{schema.Unchecked(err)}
	}

	switch missing := missingFrom(arguments, loaded.Shape()); {
	case len(problems) == 0:
		return arguments
	case len(problems) == len(missing) && !slices.ContainsFunc(problems, func(p schema.Problem) bool { return p.Message != schema.Required }):
		t.Status(protocol.InputRequired, protocol.Part{Content: tool.ID + " needs: " + strings.Join(missing, ", ") + "."}, form(tool.Input.Doc, missing, len(messages)))
	default:
		lines := []string{"The arguments do not fit " + tool.ID + ":"}
		for _, problem := range problems[:min(len(problems), maxListed)] {
			lines = append(lines, problem.String())
		}
		t.Say(protocol.Rejected, strings.Join(lines, "\n"))
	}

	return nil
}

func merged(earlier, later *jsondoc.Value) *jsondoc.Value {
	replaced := map[string]bool{}
	for _, key := range later.Keys() {
		replaced[key] = true
	}
	kept := slices.DeleteFunc(slices.Clone(earlier.Members()), func(m jsondoc.Member) bool { return replaced[m.Key] })
	return jsondoc.NewObject(append(kept, later.Members()...)...)
}

func missingFrom(arguments *jsondoc.Value, shape schema.Shape) []string {
	required := shape.Required()
	return slices.DeleteFunc(slices.Clone(shape.Names()), func(name string) bool { return !required[name] || arguments.Get(name) != nil })
}

// withText puts a text in the one field that it can be meant for: the only one missing or, where nothing is
// required, the only one for free text. Only an answer to a question may also be a number or the like.
func withText(arguments *jsondoc.Value, shape schema.Shape, text string, isAnswer bool) *jsondoc.Value {
	takesText := func(name string) bool { return shape.Property(name).Types()&schema.String != 0 }
	fields := missingFrom(arguments, shape)
	if len(shape.Required()) == 0 {
		fields = slices.DeleteFunc(slices.Clone(shape.Names()), func(name string) bool { return !takesText(name) || shape.Property(name).Choices() != nil })
	}
	if len(fields) != 1 {
		return arguments
	}
	if takesText(fields[0]) {
		return arguments.With(fields[0], jsondoc.NewString(text))
	}
	if value, err := jsondoc.Parse(text); isAnswer && err == nil {
		return arguments.With(fields[0], value)
	}

	return arguments
}

// form asks for fields by the Structured Input extension. It asks for all of them again if the
// missing ones cannot be lifted out of the schema.
func form(whole *jsondoc.Value, missing []string, number int) protocol.Part {
	asked := whole
	fields := whole.Get("properties").MapChildren(func(name string, field *jsondoc.Value) *jsondoc.Value {
		if !slices.Contains(missing, name) {
			return nil
		}
		return field
	})

	if text := whole.String(); fields.Len() == len(missing) && !strings.Contains(text, `"#/properties/`) && !strings.Contains(text, `"#"`) {
		kept := func(key string) jsondoc.Member { return jsondoc.Pair(key, whole.Get(key)) }
		asked = jsondoc.NewObject(kept("$schema"), kept("type"), jsondoc.Pair("properties", fields),
			jsondoc.Pair("required", jsondoc.NewStrings(missing...)), kept("$defs"), kept("definitions"))
	}

	tag := jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewString("input_schema")), jsondoc.Pair("id", jsondoc.NewString("question-"+strconv.Itoa(number))))
	return protocol.Part{
		Kind: protocol.DataPart, Content: asked.String(), MediaType: "application/schema+json",
		Metadata: jsondoc.NewObject(jsondoc.Pair(card.StructuredInput, tag)).String(),
	}
}
