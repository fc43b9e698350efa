package agents_test

import (
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
)

func (f *fixture) drafts() agents.Drafts {
	return agents.NewDrafts(f.store.Bucket("requests"))
}

// latestTexts returns the texts of an agent's latest drafts, sorted.
func (f *fixture) latestTexts(agentID string) []string {
	f.t.Helper()

	latest, err := f.drafts().Latest(agentID)
	must(f.t, err)

	var texts []string
	for _, draft := range latest {
		texts = append(texts, draft.Text)
	}

	slices.Sort(texts)
	return texts
}

func TestADraftSurvivesARestartAsItWasTyped(t *testing.T) {
	f := newFixture(t)
	draft := agents.Draft{
		SkillID:   "book",
		MediaType: "application/x-trip+json",
		Mode:      "json",
		Data:      `{"city": "<Oslo`,
		Typed:     map[string]string{"/nights": "two"},
		Text:      "Hello",
		Extras: agents.Extras{
			Attachments: []agents.Attachment{{Kind: protocol.DataPart, Value: jsondoc.Indent(`{"a":1}`)}},
			Metadata:    "{",
			Delivery:    run.Poll,
		},
	}

	must(t, f.drafts().SaveLatest("a", draft))
	f.restart()

	latest, err := f.drafts().Latest("a")
	must(t, err)
	assertEqual(t, "the drafts", []agents.Draft{draft}, latest)
}

func TestThereIsOneLatestDraftForEachSkillAndMediaType(t *testing.T) {
	f := newFixture(t)

	for _, draft := range []agents.Draft{
		{SkillID: "book", Text: "replaced"},
		{SkillID: "book", Text: "book"},
		{SkillID: "book", MediaType: "application/x-trip+json", Text: "book a trip"},
		{SkillID: strings.Repeat("x", 40_000), Text: "id longer than a key"},
		{Text: "no skill"},
	} {
		must(t, f.drafts().SaveLatest("a", draft))
	}

	want := []string{"book", "book a trip", "id longer than a key", "no skill"}
	assertEqual(t, "the drafts", want, f.latestTexts("a"))
}

func TestForgetDeletesOnlyOneAgentsDrafts(t *testing.T) {
	f := newFixture(t)

	// One id is a prefix of the other.
	for _, agentID := range []string{"a", "ab"} {
		must(t, f.drafts().SaveLatest(agentID, agents.Draft{Text: "latest"}))
	}

	must(t, f.drafts().DeleteAll("a"))

	assertEqual(t, "its drafts", nil, f.latestTexts("a"))
	assertEqual(t, "the other's drafts", []string{"latest"}, f.latestTexts("ab"))
}
