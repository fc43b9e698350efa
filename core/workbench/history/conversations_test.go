package history_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/history"
)

// outline lists the conversations, the latest first, such as "Hello [1 3]; Bye [2]".
func (d *desk) outline() string {
	var lines []string
	for _, c := range d.History.Conversations(math.MaxInt, nil) {
		lines = append(lines, fmt.Sprint(c.Title, " ", c.RunIDs()))
	}
	return strings.Join(lines, "; ")
}

func (d *desk) expectOutline(want string) {
	d.t.Helper()
	if got := d.outline(); got != want {
		d.t.Errorf("the conversations are %q, not %q", got, want)
	}
}

func (d *desk) rename(id run.ID, name string) {
	d.t.Helper()
	conversation, _ := d.History.ConversationOf(id)
	d.must(d.History.Rename(conversation, name))
}

// startNamingAgent starts an agent that puts each task in the context that the message's text names.
func startNamingAgent(t *testing.T) *agenttest.Agent {
	return agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		context := request.At("/params/message/parts/0/text").String()
		reply.Stream(strings.ReplaceAll(agenttest.Task("COMPLETED"), `"c1"`, context))
	})
}

func TestAgentsAreToldApartByAddressOrID(t *testing.T) {
	one := startNamingAgent(t)
	namesake := startNamingAgent(t)
	moved := startNamingAgent(t)

	saved := func(url string) run.Setup {
		setup := setupAt(url)
		setup.AgentID = "saved"
		setup.Agent = "A nickname"
		return setup
	}

	d := newDesk(t)
	for _, setup := range []run.Setup{setupAt(one.URL), setupAt(namesake.URL), saved(one.URL), saved(moved.URL)} {
		d.finish(setup, say("x"))
	}
	d.finish(setupAt(one.URL), say("y"))

	d.expectOutline("y [5]; x [1 3 4]; x [2]")
}

func TestAConversationHoldsTogetherWhateverContextsItIsGiven(t *testing.T) {
	agent := startNamingAgent(t)
	d := newDesk(t)

	last := d.finish(setupAt(agent.URL), say(""))
	d.rename(last.ID, "Named early")
	for _, context := range []string{"a", "b"} {
		last = d.finishNext(last, context)
	}
	d.finish(setupAt(agent.URL), say("b"))

	d.expectOutline("Named early [1 2 3 4]")
	d.restart()
	d.expectOutline("Named early [1 2 3 4]")
}

func TestAReplyAndTheNextRunCarryTheSettingsAfterARestart(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.Script(
		streams(agenttest.Task("INPUT_REQUIRED")),
		streams(agenttest.Task("COMPLETED"))))

	setup := setupAt(agent.URL)
	setup.SkillID = "s"
	out := say("Hi")
	out.Message.Metadata = `{"user":1,"skillId":"s"}`
	out.Message.Extensions = []string{"urn:x"}

	d := newDesk(t)
	d.finish(setup, out)
	d.restart()

	asking := d.open(1)
	d.must(d.Reply(asking, request.Text("Yes")))
	<-asking.Done()
	d.restart()

	d.finishNext(d.open(1), "More")

	var got []string
	for _, sent := range agent.Requests() {
		got = append(got, sent.Header.Get("A2A-Extensions")+" "+sent.At("/params/message/metadata").String())
	}
	if want := slices.Repeat([]string{"urn:x " + out.Message.Metadata}, 3); !slices.Equal(got, want) {
		t.Errorf("the agent got %q", got)
	}
}

func TestTheGroupsAreTheSameAfterARestart(test *testing.T) {
	agents := []*agenttest.Agent{startNamingAgent(test), startNamingAgent(test)}

	rapid.Check(test, func(t *rapid.T) {
		d := openDesk(t, test.TempDir())
		defer d.quit()

		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			setup := setupAt(rapid.SampledFrom(agents).Draw(t, "agent").URL)
			setup.AgentID = rapid.SampledFrom([]string{"", "", "saved"}).Draw(t, "id")
			setup.Conversation = rapid.SampledFrom([]string{"", "", "a"}).Draw(t, "key")

			out := say(rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "given"))
			out.Message.ContextID = rapid.SampledFrom([]string{"", "", "b"}).Draw(t, "sent")
			id := d.finish(setup, out).ID

			if rapid.IntRange(0, 5).Draw(t, "delete") == 0 {
				d.must(d.Runs.Delete(id))
			}
			d.outline() // From here on, the groups are kept up to date rather than made afresh.
		}

		before := d.outline()
		d.restart()
		d.expectOutline(before)
	})
}

func TestANameLastsAsLongAsItsConversation(t *testing.T) {
	setup := setupAt(startNamingAgent(t).URL)
	d := newDesk(t)
	for _, context := range []string{"x", "x", "x", "y"} {
		d.finish(setup, say(context))
	}

	d.rename(2, "  Trip\nto Oslo ")
	d.rename(4, "Other")
	d.rename(4, " ")
	d.must(d.Runs.Delete(1))
	d.restart()
	d.expectOutline("y [4]; Trip to Oslo [2 3]")

	conversation, _ := d.History.ConversationOf(3)
	d.must(d.History.Pin(3, true))
	if err := d.History.DeleteConversation(conversation); err == nil {
		t.Error("a pinned run was deleted")
	}

	d.must(d.History.Pin(3, false))
	d.must(d.History.SetRetention(history.Retention{Runs: 1}))
	_, err := d.History.Prune()
	d.must(err)

	d.finish(setup, say("x"))
	d.expectOutline("x [5]; y [4]")
	if keys, _ := d.Store.Bucket("conversation-names").Keys(""); len(keys) > 0 {
		t.Errorf("names are still stored for %v", keys)
	}
}

func TestRetentionCutsASharedContextOnlyWhereTheUserBeganAfresh(t *testing.T) {
	setup := setupAt(startNamingAgent(t).URL)
	d := newDesk(t)
	for _, sentContext := range []string{"", "x", "", "x", "x"} {
		out := say("x")
		out.Message.ContextID = sentContext
		d.finish(setup, out)
	}

	d.restart()
	if expired := d.History.Expired(history.Retention{Runs: 1}, time.Now()); !slices.Equal(expired, []run.ID{2, 1}) {
		t.Errorf("the rule would delete %v", expired)
	}
}

func TestANameTravelsWithoutItsSecrets(t *testing.T) {
	const password = "correct-horse-battery"
	setup := setupAt(startNamingAgent(t).URL)

	d := newDesk(t)
	out := say("x")
	out.Secrets = []string{password}
	d.finish(setup, out)
	d.finish(setup, say("x"))
	d.rename(1, "With "+password)
	d.expectOutline("With •••••• [1 2]")

	other := newDesk(t)
	other.finish(setup, say("x"))
	_, err := other.History.Import(t.Context(), d.export(1, 2))
	d.must(err)

	other.restart()
	other.expectOutline("x [1]; With •••••• [2 3]")
}

func TestASearchFindsANameAndWhatWasSaid(t *testing.T) {
	setup := setupAt(startNamingAgent(t).URL)
	d := newDesk(t)
	for _, context := range []string{"Oslo", "Rome", "Rome", "Bern"} {
		d.finish(setup, say(context))
	}
	d.rename(2, "Not OSLO")
	d.restart()

	var got []string
	d.must(d.History.Search(t.Context(), d.Runs.IDs(nil), search.NewQuery("oslo"), func(hit history.Hit) {
		got = append(got, fmt.Sprint(hit.Run, " ", hit.InName, " ", hit.Snippet.Match))
	}))

	if want := []string{"3 true OSLO", "1 false Oslo"}; !slices.Equal(got, want) {
		t.Errorf("found %q", got)
	}
}

// BenchmarkARefreshOfTheLists has 10,000 runs, of which the newest 1,000 are one conversation. An operation is
// what the sidebar, the transcript and the history page ask for in one refresh.
func BenchmarkARefreshOfTheLists(b *testing.B) {
	summaries := make([]run.Summary, 10_000)
	for i := range summaries {
		summaries[i] = run.Summary{
			AgentID:   "saved",
			Address:   "http://127.0.0.1:1",
			Started:   time.Unix(int64(i), 0),
			State:     timeline.State("completed"),
			ContextID: fmt.Sprint("context-", min(i, 9_000)),
		}
	}

	d := newDesk(b)
	d.list(summaries)

	b.Run("sidebar and transcript", func(b *testing.B) {
		for b.Loop() {
			d.History.Conversations(30, nil)
			d.History.ConversationOf(10_000)
		}
	})
	b.Run("history page", func(b *testing.B) {
		for b.Loop() {
			d.Runs.GroupByConversation(d.History.Select(history.Filter{}))
		}
	})
}

// finishNext sends the turn after a run's last, and waits for its end.
func (d *desk) finishNext(earlier *run.Run, text string) *run.Run {
	prepared, err := request.PrepareAfter(earlier, request.Text(text))
	d.must(err)

	return d.finish(prepared.Setup, prepared.Outgoing)
}
