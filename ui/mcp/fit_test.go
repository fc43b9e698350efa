package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

func TestEveryArgumentIsDefinedAndUsed(t *testing.T) {
	all := readDefinitions()

	unused := all.Arguments
	for name, tool := range all.Tools {
		for _, argument := range tool.Arguments {
			if all.Arguments.At("/"+argument+"/description") == nil {
				t.Errorf("%s takes %s, which is not described", name, argument)
			}
			unused = unused.With(argument, nil)
		}
	}

	if unused.Len() > 0 {
		t.Errorf("no tool takes %q", unused.Keys())
	}
}

func anyText(t *rapid.T) string {
	piece := rapid.SampledFrom([]string{"a", "é", "😀", "\x00", `"`, "word "}).Draw(t, "piece")
	return strings.Repeat(piece, rapid.SampledFrom([]int{1, 30, 900, 9000}).Draw(t, "length"))
}

func anyResult(t *rapid.T) runResult {
	text := rapid.Custom(anyText)
	data := rapid.Map(rapid.SliceOfN(text, 0, 2), func(texts []string) *jsondoc.Value { return jsondoc.NewStrings(texts...) })
	calls := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) toolCall {
		return toolCall{Tool: anyText(t), Arguments: data.Draw(t, "arguments"), Result: data.Draw(t, "result")}
	}), 0, 8)

	return runResult{
		Run:       "12",
		State:     "completed",
		Answer:    anyText(t),
		AgentName: anyText(t),
		Thoughts:  rapid.SliceOfN(text, 0, 12).Draw(t, "thoughts"),
		ToolCalls: calls.Draw(t, "calls"),
		Question:  &askedQuestion{Text: anyText(t), Schema: data.Draw(t, "schema"), ToolCalls: calls.Draw(t, "waiting")},
	}
}

// Whatever is shown is the start of what was there, and a cut says so wherever that is not all of it.
func TestAResultFitsAndOwnsUpToEveryCut(t *testing.T) {
	schema := schemaOf[runResult]()
	contract := card.NewContract(jsondoc.MustParse(string(must(json.Marshal(schema)))), card.Inline)

	rapid.Check(t, func(t *rapid.T) {
		whole := must(encode(anyResult(t)))
		text := bound(func(f *fitter, budget int) *jsondoc.Value { return f.fit(whole, schema, "", budget) }, "Read on.")
		shown := jsondoc.MustParse(text)

		problems, err := contract.Validate(shown)
		if len(text) > maxResultBytes || len(problems) > 0 || err != nil || shown.Get("run").Str() != "12" {
			t.Fatalf("%d bytes, %v, %v", len(text), problems, err)
		}

		restored := shown.With("cut", nil).With("more", nil)
		for _, made := range shown.Get("cut").EachItem {
			pointer := made.Get("pointer").Str()
			part := shown.At(pointer)

			if part.Kind() == jsondoc.String && !strings.HasPrefix(whole.At(pointer).Text(), part.Str()) {
				t.Fatalf("%s is not the start of what was there", pointer)
			}
			if want := jsondoc.NewInt(max(len(part.Str()), part.Len())); !jsondoc.Equal(made.Get("nextOffset"), want) {
				t.Fatalf("%s does not go on from %s", made, want)
			}

			restored = restored.Edit(map[string]*jsondoc.Value{pointer: whole.At(pointer)})
		}

		if !jsondoc.Equal(restored, whole) {
			t.Fatalf("something was cut besides %s", shown.Get("cut"))
		}
	})
}
