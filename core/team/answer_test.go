package team_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/markdowntest"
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

> **Rain**
>
> Bring a coat

## Inn

| name | site |
| --- | --- |
| A\|B | see 'https://a.example/x_y' |

- notes: quiet; cheap

## Car

*failed: None left*
`, "'", "`"), view.Markdown())

	exported, err := f.teams.ConversationMarkdown(view.Conversation)
	f.must(err)
	exported = regexp.MustCompile(`http://\S+ · task [^\x60]+`).ReplaceAllString(exported, "URL · task ID")
	assertContains(t, exported, view.Markdown(), "<summary>Sources</summary>\n\n- Sky: `Sky · URL · task ID`\n- Inn: ")
}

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

	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return markdowntest.Text.Draw(t, "text") }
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
		headings := markdowntest.CountHeadings(t, answer)
		if headings != 3 {
			t.Fatalf("a part reached outside itself, making %d headings:\n%s", headings, answer)
		}
	})
}
