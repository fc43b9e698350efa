package shell_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

// sideBySide opens two agents in a split, with the focus on the right.
func sideBySide(t *testing.T, left, right *agenttest.Agent) *desk {
	t.Helper()

	d := withAgents(t, left, right)
	d.Clicks("Split")

	return d
}

// inContext completes each task in one context.
func inContext(id string) func(agenttest.Request, agenttest.Reply) {
	return func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(`{"task":{"id":"t","contextId":"` + id + `","status":{"state":"TASK_STATE_COMPLETED"}}}`)
	}
}

func (d *desk) waitsForRequests(agent *agenttest.Agent, count int) {
	d.Helper()
	d.WaitFor("the agent's requests", func() bool { return len(agent.Requests()) == count })
	d.Sees("No runs live")
}

func TestCommandsAndTheTitleFollowTheFocusedSide(t *testing.T) {
	ann := named(t, "Ann")
	bob := named(t, "Bob")

	d := sideBySide(t, ann, bob)
	d.SeesTabs("[Ann] | [Bob]")
	d.composes("to the right")
	d.titled("Bob · completed")

	d.ClicksFirst("Compose")
	d.WaitFor("a title with no run", func() bool { return d.Window.Title() == "A2A Desk" })
	d.Types("to the left")
	d.Presses(fyne.KeyReturn)
	d.titled("Ann · completed")

	d.usesPalette("go to the other side")
	d.titled("Bob · completed")
	if lastSent(ann, "/parts/0/text") != `"to the left"` || len(bob.Requests()) != 1 {
		t.Errorf("the agents got %v and %v", ann.Requests(), bob.Requests())
	}

	d.DragsTab("Bob", "Ann")
	d.SeesTabs("[Bob], Ann")
}

func TestOneMessageGoesToBothInTheirOwnContexts(t *testing.T) {
	ann := specialist(t, "Ann", "chat", "", inContext("of-ann"))
	bob := specialist(t, "Bob", "chat", "", inContext("of-bob"))

	d := sideBySide(t, ann, bob)
	d.Clicks("Send to both")
	d.adds("Request metadata…")
	d.Types(`{"tenant":"only-for-bob"}`)
	d.composes("first")
	d.waitsForRequests(ann, 1)

	d.composes("second")
	d.waitsForRequests(ann, 2)

	if lastSent(ann, "/parts/0/text") != `"second"` || lastSent(ann, "/contextId") != `"of-ann"` {
		t.Errorf("Ann got %s", lastSent(ann, ""))
	}
	if strings.Contains(requestMetadataSent(ann), "bob") || !strings.Contains(requestMetadataSent(bob), "bob") {
		t.Errorf("the metadata was %s and %s", requestMetadataSent(ann), requestMetadataSent(bob))
	}

	d.Clicks("Send to both")
	d.composes("third")
	d.waitsForRequests(bob, 3)
	if len(ann.Requests()) != 2 {
		t.Errorf("Ann got %s", ann.Calls())
	}
}

func TestAThirdAgentIsNotSentToUnasked(t *testing.T) {
	ann := named(t, "Ann")
	cy := named(t, "Cy")

	d := withAgents(t, cy, ann, named(t, "Bob"))
	d.Clicks("Split")
	d.Clicks("Send to both")
	d.ClicksFirst("Cy")
	d.SeesTabs("[Cy], Ann | [Bob]")
	d.usesPalette("go to the other side")
	d.composes("hello")
	d.titled("Bob · completed")

	if ann.Calls() != "" || cy.Calls() != "" {
		t.Errorf("the others got %q and %q", ann.Calls(), cy.Calls())
	}
}

func TestTheOtherSideSaysWhatItCouldNotTake(t *testing.T) {
	otherSkill := strings.NewReplacer("Stand-in", "Ann", `"id":"s"`, `"id":"other"`).Replace(agenttest.WithSkill(""))
	needsCountry := `"inputSchema":{"required":["country"]}`

	tests := []struct {
		name  string
		left  *agenttest.Agent
		typed string
		want  string
	}{
		{
			name:  "a missing skill",
			left:  agenttest.Start(t, otherSkill, agenttest.CompleteAtOnce),
			typed: "Oslo",
			want:  "Not sent to Ann. The data is for the skill",
		},
		{
			name:  "its own schema",
			left:  specialist(t, "Ann", "stay", needsCountry, agenttest.CompleteAtOnce),
			typed: "Oslo",
			want:  "does not match",
		},
		{
			name:  "a password",
			left:  specialist(t, "Ann", "stay", staySchema, agenttest.CompleteAtOnce),
			typed: "Oslo\t\thunter2",
			want:  "Not sent to Ann. The message holds a password",
		},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			d := sideBySide(t, test.left, specialist(t, "Bob", "stay", staySchema, agenttest.CompleteAtOnce))
			d.Clicks("Send to both")
			d.composes(test.typed)
			d.titled("Bob · completed")
			d.Sees(test.want)

			if calls := test.left.Calls(); calls != "" {
				t.Errorf("Ann got %s", calls)
			}
		})
	}
}

func TestARunOnTheOtherSideIsWatched(t *testing.T) {
	d := sideBySide(t, named(t, "Ann"), named(t, "Bob"))

	sent := make(chan *fyne.Notification, 4)
	fyne.SetCurrentApp(recordingApp{App: fyne.CurrentApp(), sent: sent})

	d.Clicks("Send to both")
	d.composes("hello")
	d.titled("Bob · completed")
	d.usesPalette("go to the other side")
	d.titled("Ann · completed")

	d.quit()
	if len(sent) > 0 {
		t.Errorf("the user was told %q", (<-sent).Title)
	}
}
