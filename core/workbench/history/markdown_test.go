package history_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/markdowntest"
)

func (d *desk) markdownOf(id run.ID) string {
	d.t.Helper()
	conversation, _ := d.History.ConversationOf(id)
	text, err := d.History.ConversationMarkdown(conversation)
	d.must(err)
	return text
}

func streams(results ...string) func(agenttest.Reply) {
	return func(reply agenttest.Reply) { reply.Stream(results...) }
}

// times matches what differs from one run of a test to the next.
var times = regexp.MustCompile(`(?m)^\*\d{4}-.*\*\n\n|( for| · first token| ·) <?[\d.]+ (µs|ms|s|min)\b`)

func TestAConversationIsWrittenAsMarkdownWithoutItsSecrets(t *testing.T) {
	const password = "correct-horse-battery"
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Script(
		streams(
			agenttest.Status("WORKING", agenttest.Parts(agenttest.Thought("It is B-17."))),
			agenttest.Status("WORKING", agenttest.Parts(agenttest.ToolCall("1", "delete", `{"id":17}`))),
			agenttest.Status("INPUT_REQUIRED", agenttest.Parts(agenttest.Confirmation("1", "delete", `{"id":17}`)))),
		streams(
			agenttest.Status("WORKING", agenttest.Parts(agenttest.ToolResult("1", "delete", `{"ok":true}`))),
			agenttest.Status("COMPLETED", agenttest.TextParts("It is **gone**."))),
		streams(agenttest.Status("FAILED", agenttest.TextParts(password+" is wrong")))))

	d := newDesk(t)
	first := d.finish(setupAt(agent.URL), say("Cancel it"))
	d.must(d.Reply(first, request.Request{Decision: request.Approve}))
	<-first.Done()

	signIn := say("Use " + password)
	signIn.Secrets = []string{password}
	d.finish(setupAt(agent.URL), signIn)
	d.restart()

	want := strings.ReplaceAll(`# Cancel it

*A · 3 turns · secrets masked*

Context: 'c1'

## Turn 1

**You**

> Cancel it

**Thought**

> It is B-17.

**Tool call** 'delete' · approved

'''
{
  "id": 17
}
'''

Result:

'''
{
  "ok": true
}
'''

**A asks**

> Approve delete?

*input-required*

## Turn 2

**You**

> Approved delete

**A**

> It is **gone**.

*completed*

## Turn 3

**You**

> Use ••••••

**Reason**

> •••••• is wrong

*failed*
`, "'", "`")
	if diff := cmp.Diff(want, times.ReplaceAllString(d.markdownOf(first.ID), "")); diff != "" {
		t.Error(diff)
	}
}

func TestNothingThatIsSaidBecomesATurnALinkOrHTML(t *testing.T) {
	d := newDesk(t)

	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return markdowntest.Text.Draw(t, "text") }
		quoted := func() string { return jsondoc.NewString(draw()).String() }
		data := func() string { return fmt.Sprintf("{%s:%s}", quoted(), quoted()) }

		ending := rapid.SampledFrom([]string{"COMPLETED", "FAILED", "INPUT_REQUIRED"}).Draw(t, "ending")
		entries := entriesOf(draw(),
			agenttest.Status("WORKING", agenttest.Parts(agenttest.Thought(draw()))),
			agenttest.Status("WORKING", agenttest.Parts(agenttest.ToolCall("1", "tool", data()))),
			agenttest.Status("WORKING", agenttest.Parts(agenttest.ToolResult("1", "tool", data()))),
			agenttest.Artifact("a", `[{"text":`+quoted()+`},{"data":`+data()+`}]`, false),
			agenttest.Status(ending, agenttest.TextParts(draw())))

		setup := setupAt("http://127.0.0.1:1")
		setup.Agent = draw()
		setup.Skill = draw()
		id := d.addWith(setup, draw(), entries...)

		text := d.markdownOf(id)
		if headings := markdowntest.CountHeadings(t, text); headings != 2 {
			t.Fatalf("the title and one turn made %d headings:\n%s", headings, text)
		}
		d.must(d.Runs.Delete(id))
	})
}
