package workbench_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
)

func newStorelessRunner(t *testing.T) *workbench.Runner {
	t.Helper()

	runner := workbench.NewRunner(client.New("test"), workbench.Storeless{DataFolder: t.TempDir()})
	t.Cleanup(runner.Close)

	return runner
}

func parseCase(t *testing.T, source string) suite.Case {
	t.Helper()

	s, err := suite.Parse([]byte(source))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}

	return s.Cases[0]
}

func TestADraftSurvivesAsACaseInAFile(t *testing.T) {
	folder := t.TempDir()
	file := filepath.Join(folder, "trips.yaml")
	runner := newStorelessRunner(t)

	for name, draft := range map[string]agents.Draft{
		"empty":      {Mode: "text"},
		"empty form": {Mode: "form", SkillID: "book", MediaType: "a/b"},
		"text":       {Mode: "text", Text: " Hello\n\n{{name}} ", Data: `{"kept": 1`, Typed: map[string]string{"/a": "b"}},
		"everything": {
			Mode: "json", SkillID: "book", MediaType: "a/b", Text: "Kept", Data: jsondoc.Indent(`{"n":1.50,"zip":"007"}`),
			Extras: agents.Extras{
				Metadata: `{"a":1}`, PartMetadata: `{"b":2}`, RequestMetadata: `{"c":3}`, Constraints: `{"d":4}`,
				OutputModes: "text/plain; charset=utf-8, image/png", Extensions: "urn:a, urn:b", References: "t1",
				History: "0", Delivery: run.Async,
				Attachments: []agents.Attachment{
					{Kind: protocol.LinkPart, Value: "https://files.invalid/a.pdf"},
					{Kind: protocol.FilePart, Value: filepath.Join(folder, "docs", "a.pdf")},
					{Kind: protocol.TextPart, Value: "More", Metadata: `{"e":5}`},
					{Kind: protocol.DataPart, Value: jsondoc.Indent(`[1]`), MediaType: "c/d"},
				},
			},
		},
		"unfinished": {
			Mode: "json", Data: "{\n  \"a\": ", Typed: map[string]string{"/age": "10"},
			Extras: agents.Extras{
				Metadata: "a: 1", PartMetadata: `{"b":2}`, RequestMetadata: "[]", Constraints: `{"a":1,"a":2}`, History: "ten",
				Attachments: []agents.Attachment{
					{Kind: protocol.LinkPart, Value: "not a URL"},
					{Kind: protocol.DataPart, Value: "{"},
					{Kind: protocol.FilePart, Metadata: "{"},
				},
			},
		},
	} {
		draft.Name = name
		source := suite.Suite{Cases: []suite.Case{workbench.CaseFromDraft(draft, file)}}.YAML()

		got, err := runner.DraftFromCase(parseCase(t, source), file)
		if diff := cmp.Diff(draft, got); err != nil || diff != "" {
			t.Errorf("%v\n%s\n%s", err, source, diff)
		}
	}
}

func TestEditingACaseAsADraftChangesOnlyWhatWasEdited(t *testing.T) {
	file := filepath.Join(t.TempDir(), "trips.yaml")
	runner := newStorelessRunner(t)

	for before, after := range map[string]string{
		`{text: a, data: {b: 1}, mediaType: c/d, answers: [{text: e}], expect: {text: f}}`: `{text: z, data: {b: 1},
    mediaType: c/d, answers: [{text: e}], expect: {text: f}}`,
		`{skill: s, historyLength: 2, turns: [{text: a}, {text: b}]}`: `{skill: s, historyLength: 2,
    turns: [{text: z}, {text: b}]}`,
	} {
		c := parseCase(t, "cases:\n  - "+before)

		draft, err := runner.DraftFromCase(c, file)
		if err != nil {
			t.Fatal(err)
		}
		draft.Text = "z"

		got := workbench.CaseWithDraft(c, draft, file).Value().String()
		if want := parseCase(t, "cases:\n  - "+after).Value().String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADraftFromACaseIsRefusedAFileFromElsewhere(t *testing.T) {
	c := parseCase(t, "cases:\n  - files: ../private.txt")

	_, err := newStorelessRunner(t).DraftFromCase(c, filepath.Join(t.TempDir(), "trips.yaml"))
	if err == nil {
		t.Error("the file was allowed")
	}
}
