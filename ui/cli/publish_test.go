package cli_test

import (
	"slices"
	"strings"
	"testing"

	"a2adesk/assets"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/manualtest"
)

func TestTheManualsSkillPublishesBothSchemas(test *testing.T) {
	blocks := manualtest.Read(test, "docs/forms.md").Blocks
	i := slices.IndexFunc(blocks, func(b manualtest.Block) bool { return b.Section == "publishing-a-skills-schemas" })
	if i < 0 || strings.TrimSpace(blocks[i].Value) != strings.TrimSpace(assets.SkillWithSchemas) {
		test.Fatal("the manual's example is not the one that the window offers")
	}

	skills := jsondoc.MustParse("[" + blocks[i].Value + "]")
	card := jsondoc.MustParse(agenttest.WithSkill("")).With("skills", skills)
	agent := agenttest.Start(test, card.String(), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(agenttest.Artifact("a", `[{"data":{"celsius":["mild"]}}]`, false), agenttest.Status("COMPLETED", ""))
	})

	t := newTerminal(test)
	for _, finding := range t.json("card", "inspect", "-a", agent.URL).Get("findings").Items() {
		if strings.HasPrefix(finding.Get("pointer").Str(), "/skills") && finding.Get("severity").Str() != "info" {
			t.Errorf("the example has a flaw: %s", finding)
		}
	}

	t.expect(2, "/days", "send", "-a", agent.URL, "--data-part", `{"city":"Oslo","days":9}`)
	t.expect(0, "/celsius/0", "send", "-a", agent.URL, "--data-part", `{"city":"Oslo"}`, "--stream")
}
