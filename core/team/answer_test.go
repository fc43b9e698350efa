package team_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
)

func TestTheAnswerGivesEachPartWithItsSource(t *testing.T) {
	const hotels = `{"hotels":[{"name":"A|B","site":"see https://a.example/x_y"}],"notes":["quiet","cheap"]}`
	f := newFixture(t,
		&agent{Name: "Sky", Turns: turns{teamtest.Says("**Rain**\n\nBring a coat")}},
		&agent{Name: "Inn", Turns: turns{teamtest.GivesData(hotels)}},
		&agent{Name: "Car", Turns: turns{teamtest.Fails("None left")}})
	view := f.await(f.start("", ""), "partial: sky completed, inn completed, car failed")
	assertEqual(t, "the answer", strings.ReplaceAll(`# Do the job

*Testers · partial*

**Missing from this answer:**

- Car (failed): None left

## Sky

Source: 'Sky · URL · task ID'

> **Rain**
>
> Bring a coat

## Inn

Source: 'Inn · URL · task ID'

| name | site |
| --- | --- |
| A\|B | see 'https://a.example/x_y' |

- notes: quiet; cheap

## Car

Source: 'Car · URL · task ID'

*failed: None left*
`, "'", "`"), regexp.MustCompile(`http://\S+ · task [^\x60]+`).ReplaceAllString(view.Markdown(), "URL · task ID"))
}

// markupText draws texts that are made of pieces of Markdown and HTML.
var markupText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"[a](http://a.example)", "![a](a.png)", "[a]: /a", "[a]", "<img src=a>", "<!--", "<http://a.example>",
		"http://a.example", "HTTPS://a.example/x", "ftp://a.example", "www.a.example", "a@a.example", "&lt;b&gt;",
		"`", "``", "```", "~~~", "\n", "\n\n", "\r", "\t", "    ", " ", "\\", "|",
		"# ", "## ", "===", "---", "> ", "- ", "*", "_", "(", "a",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
})

func TestAnAgentsTextCannotBecomeALinkAnImageOrHTML(t *testing.T) {
	standIn := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		reply.Result(request.At("/params/message/parts/0/text").Str())
	})
	c := client.New("test")
	defer c.Close()

	runs, _ := run.NewManager(c, nil)
	defer runs.Close()

	found := team.FetchRoster(t.Context(), []team.Member{{Agent: standIn.URL}}, teamtest.NewFinder(c, nil))[0].Card
	target, _ := client.ChooseTarget(found, client.Preference{})
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return markupText.Draw(t, "text") }
		quoted := func() *jsondoc.Value { return jsondoc.NewString(draw()) }
		child := runs.Start(run.NewSetup(found, target, nil, run.Instant), reply(fmt.Sprintf(
			`{"task":{"id":%s,"status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"artifactId":"a","parts":[
			{"text":%s},{"url":%s},{"raw":"AA==","filename":%s},{"data":%s},{"data":[{%s:%s}]},{"data":{%s:[%s]}}]}]}}`,
			quoted(), quoted(), quoted(), quoted(), quoted(), quoted(), quoted(), quoted(), quoted())), nil)

		<-child.Done()
		view := team.View{Summary: team.Summary{Team: draw(), Request: draw()}, Steps: []team.Progress{
			{Title: draw(), SkillName: draw(), State: "completed", Run: child, Question: draw()},
			{Title: draw(), State: "failed", Note: draw()},
		}}
		if len(view.Steps[0].Results()) != 1 {
			t.Fatalf("the agent's answer was not read: %+v", child.Snapshot())
		}

		answer := view.Markdown()
		headings := 0
		_ = ast.Walk(markdown.Parse(text.NewReader([]byte(answer))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			switch node.Kind() {
			case ast.KindLink, ast.KindAutoLink, ast.KindImage, ast.KindRawHTML, ast.KindHTMLBlock:
				t.Fatalf("there is a %s in:\n%s", node.Kind(), answer)
			case ast.KindHeading:
				if entering && node.Parent().Kind() == ast.KindDocument {
					headings++
				}
			}
			return ast.WalkContinue, nil
		})

		if headings != 3 {
			t.Fatalf("a part reached outside itself, making %d headings:\n%s", headings, answer)
		}
	})
}
