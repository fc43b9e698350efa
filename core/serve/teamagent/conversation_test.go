package teamagent_test

import (
	"strings"
	"testing"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// serveWith serves a team whose file has some more lines.
func (f *fixture) serveWith(name, lines string, members ...string) (url string) {
	parsed, err := team.Parse([]byte("name: " + name + "\nmembers: [" + strings.Join(members, ", ") + "]\n" + lines))
	if err != nil {
		f.Fatal(err)
	}

	hosted, _, err := teamagent.New(f.Context(), parsed, team.Environment{}, f.find, f.teams, 0)
	if err != nil {
		f.Fatal(err)
	}
	return teamtest.Serve(f, 0, hosted).URL(hosted)
}

// say sends a text in a context, and checks the outcome.
func (f *fixture) say(url, contextID, text string, state timeline.State, texts ...string) *run.Run {
	f.Helper()
	out := message(text)
	out.Message.ContextID = contextID

	r := f.send(url, out)
	f.expect(r, state, texts...)
	return r
}

func TestEachContextIsAConversation(t *testing.T) {
	p := teamtest.NewParty()
	f := newFixture(t, p.Agents()...)
	url := f.serveWith("Party", teamtest.PartyFile, p.Venue.URL, p.Catering.URL, p.Music.URL, p.Quote.URL)

	f.say(url, "ours", "A party for 20 with a magician", "completed", "Total 600", "Nobody took “a magician”")
	f.say(url, "theirs", "A party for 100", "completed", "Total 3000")
	f.say(url, "ours", "Tell me a joke", "rejected", "The last answer stands")
	answer := f.say(url, "ours", "Seat 30", "completed", "Total 900").Answer()

	var kinds []protocol.PartKind
	for _, part := range answer.Parts() {
		kinds = append(kinds, part.Kind)
	}
	if len(kinds) != 3 || kinds[1] != protocol.DataPart || kinds[2] != protocol.FilePart {
		t.Errorf("the artifacts are %+v", answer.Results)
	}
}

func TestAServedTeamFollowsUpInsideAnother(t *testing.T) {
	p := teamtest.NewParty()
	f := newFixture(t, p.Agents()...)
	inner := f.serveWith("Kitchen", "", p.Catering.URL, p.Music.URL)
	outer := f.serveWith("Party", "finally: Quote", p.Venue.URL, inner, p.Quote.URL)

	f.say(outer, "c", "A party for 20", "completed", "Total 600")
	f.say(outer, "c", "Cheaper", "completed", "Total 300")
	f.say(outer, "c", "Seat 40", "completed", "Total 600")
	f.say(outer, "c", "Add a band", "completed", "Total 1100")

	f.assertReceived(p.Catering, "A party for 20", "Cheaper", team.ChangedValuesText+` | {"heads":40}`)
}

func TestOneAnswerGoesToAllWhoAskTheSame(t *testing.T) {
	asks := turns{teamtest.Asks("Which day?"), teamtest.Says("Noted")}
	a, b := &agent{Name: "A", Turns: asks}, &agent{Name: "B", Turns: asks}
	f := newFixture(t, a, b)
	url, _ := f.serve("Pair", "", a.URL, b.URL)

	// The answer names only the context, as a chat client's would. A member that is very slow asks by itself.
	r := f.say(url, "c", "Do the job", "input-required", "Which day?")
	for r.Snapshot().State != "completed" {
		out := message("Friday")
		out.Message.ContextID = "c"

		r = f.send(url, out)
		<-r.Done()
		if state := r.Snapshot().State; state != "completed" && state != "input-required" {
			t.Fatalf("the task is %s", state)
		}
	}

	f.assertReceived(a, "Do the job", "Friday")
	f.assertReceived(b, "Do the job", "Friday")
}
