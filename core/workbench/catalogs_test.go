package workbench_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zalando/go-keyring"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/storage"
)

// desk is a workbench over a real store. Its user closes it.
type desk struct {
	*workbench.Workbench
	t rapid.TB
}

func openDesk(t rapid.TB, folder string) desk {
	store, err := storage.Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	return deskOver(t, store)
}

func deskOver(t rapid.TB, store workbench.Store) desk {
	bench, err := workbench.Open(store, client.New("test"))
	if err != nil {
		t.Fatal(err)
	}
	return desk{Workbench: bench, t: t}
}

func (d desk) add(given, nickname string) {
	ref, _ := client.ParseRef(given) // Adding it will fail too.
	agent, err := d.Agents.Add(context.Background(), ref)
	if err = errors.Join(err, d.Agents.Edit(agent.ID, func(r *agents.Record) { r.Nickname = nickname })); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) items(text string) []catalog.Item {
	listing, err := catalog.Browse(context.Background(), d.Client, client.Ref{Pasted: text})
	if err != nil {
		d.t.Fatal(err)
	}
	return listing.Agents()
}

func (d desk) summary() (lines []string) {
	for _, agent := range d.Agents.List() {
		found, _ := agent.Card()
		lines = append(lines, fmt.Sprintf("%q %q %s %s", agent.Nickname, agent.CardName, agent.CardURL, found.Card.Doc))
	}
	return lines
}

func cardOf(name, skills string) string {
	return `{"name":` + jsondoc.NewString(name).String() + `,"url":"https://a.example","n":1.50,"skills":[` + skills + `]}`
}

func catalogOf(targets ...string) string {
	entries := make([]string, len(targets))
	for i, target := range targets {
		entries[i] = `{"type":"` + catalog.CardType + `","data":` + target + `}`
		if !strings.HasPrefix(target, "{") {
			entries[i] = `{"type":"` + catalog.CardType + `","url":"` + target + `"}`
		}
	}
	return `{"entries":[` + strings.Join(entries, ",") + `]}`
}

func describeOutcomes(outcomes []agents.Outcome) string {
	var all []string
	for _, outcome := range outcomes {
		switch {
		case outcome.Fault != nil:
			all = append(all, "failed")
		case outcome.Added:
			all = append(all, "added")
		default:
			all = append(all, "listed")
		}
	}
	return strings.Join(all, " ")
}

func TestAnExportImportsAsTheSameAgents(test *testing.T) {
	served := []string{
		agenttest.Start(test, agenttest.WithSkill(`"x":1`), agenttest.CompleteAtOnce).URL,
		agenttest.Start(test, agenttest.WithSkill(`"x":2`), agenttest.CompleteAtOnce).URL,
	}
	nicknames := rapid.Map(rapid.OneOf(rapid.SampledFrom([]string{"", "Twin", `<"é">`}), rapid.String()), strings.TrimSpace)
	rapid.Check(test, func(t *rapid.T) {
		folder := test.TempDir()
		from := openDesk(t, filepath.Join(folder, "from"))
		to := openDesk(t, filepath.Join(folder, "to"))
		defer from.Close()

		for i := range rapid.IntRange(0, 4).Draw(t, "agents") {
			given := cardOf(rapid.SampledFrom([]string{"Card one", "Carte é"}).Draw(t, "name"), `"s"`)
			file := filepath.Join(folder, fmt.Sprint(i, ".json"))

			switch rapid.IntRange(0, 2).Draw(t, "source") {
			case 0:
				given = rapid.SampledFrom(served).Draw(t, "agent")
			case 1:
				_ = os.WriteFile(file, []byte("\ufeff"+jsondoc.Indent(given)), 0o600) // Adding it will fail too.
				given = file
			}

			from.add(given, nicknames.Draw(t, "nickname"))
		}

		export := from.ExportAgents().Text
		to.ImportAgents(test.Context(), to.items(export), nil)
		for _, d := range []desk{from, to} {
			again := describeOutcomes(d.ImportAgents(test.Context(), d.items(export), nil))
			if strings.Count(again, "listed") != len(from.Agents.List()) {
				t.Errorf("importing it again: %s", again)
			}
		}

		if err := to.Close(); err != nil {
			t.Fatal(err)
		}

		to = openDesk(t, filepath.Join(folder, "to"))
		defer to.Close()

		diff := cmp.Diff(from.summary(), to.summary()) + cmp.Diff(export, to.ExportAgents().Text)
		if diff != "" || strings.Contains(export, filepath.Base(filepath.Dir(folder))) {
			t.Fatal(diff, export)
		}
	})
}

func TestAnExportHoldsNoSecret(t *testing.T) {
	keyring.MockInit()
	d := openDesk(t, t.TempDir())
	agent := agenttest.Start(t, agenttest.WithSkill(`"x":1`), agenttest.CompleteAtOnce)
	defer d.Close()

	d.add(strings.Replace(agent.URL, "://", "://user:planted-password@", 1)+"?api_key=planted-key", "")
	d.add(`{"name":"B","url":"https://user:planted@a.example/rpc?v=1&token=planted","skills":[]}`, "")
	export := d.ExportAgents()
	if strings.Contains(export.Text, "planted") || !strings.Contains(export.Text, `"https://a.example/rpc?v=1"`) || export.Count != 2 {
		t.Error(export)
	}
}

func TestEachItemHasItsOutcome(t *testing.T) {
	d := openDesk(t, t.TempDir())
	agent := agenttest.Start(t, agenttest.WithSkill(`"x":1`), agenttest.CompleteAtOnce)
	gone := agenttest.Start(t, "", agenttest.CompleteAtOnce)
	defer d.Close()

	gone.Stop()
	d.add(jsondoc.Indent(cardOf("Pasted", "")), "")
	reported := 0
	items := d.items(catalogOf(cardOf("Pasted", ""), cardOf("Pasted", `"new"`), gone.URL, agent.URL))
	got := d.ImportAgents(t.Context(), items, func(int, agents.Outcome) { reported++ })
	if describeOutcomes(got) != "listed added failed added" || reported != 4 || got[2].Fault.Code != fault.Unreachable || len(d.Agents.List()) != 3 {
		t.Errorf("%s, %d reports", describeOutcomes(got), reported)
	}

	items = d.items(catalogOf(agent.URL+"/", got[3].Agent.CardURL+"x"))
	if again := describeOutcomes(d.ImportAgents(t.Context(), items, nil)); again != "listed failed" {
		t.Errorf("another spelling, and a card that is not the origin's: %s", again)
	}

	reply := protocol.Part{Kind: protocol.DataPart, Content: `[{"agentCard":"` + agent.URL + `"},{"agentCard":"` + gone.URL + `"}]`}
	if unlisted := d.UnlistedReferrals(catalog.Referrals([]protocol.Part{reply})); len(unlisted) != 1 || unlisted[0].Ref.URL != gone.URL {
		t.Error(unlisted)
	}
}

func TestAnAgentThatAPublicCatalogChoseIsNeverLookedForOnLoopback(t *testing.T) {
	d := openDesk(t, t.TempDir())
	agent := agenttest.Start(t, agenttest.WithSkill(`"x":1`), agenttest.CompleteAtOnce)
	defer d.Close()

	items := []catalog.Item{{Ref: client.Ref{URL: agent.URL}, PublicOnly: true}}
	if got := d.ImportAgents(t.Context(), items, nil)[0]; got.Fault == nil || !strings.Contains(got.Fault.Message, "not a public address") {
		t.Fatalf("%+v", got)
	}

	guarded := d.Client.Public
	d.Client.Public = d.Client.HTTP // As if its name led to a public host for now.
	id := d.ImportAgents(t.Context(), items, nil)[0].Agent.ID
	d.Client.Public = guarded
	d.Agents.Refresh(t.Context(), id, true)
	if got, _ := d.Agents.Get(id); got.Reachability != agents.Offline {
		t.Errorf("%+v", got)
	}
}

// fullStore has no room for agents' records.
type fullStore struct{ *storage.Store }

type fullBucket struct{ kv.Bucket }

func (fullBucket) Put(string, []byte) error { return errors.New("no space left") }

func (s fullStore) Bucket(name string) kv.Bucket {
	if name == "agents" {
		return fullBucket{s.Store.Bucket(name)}
	}
	return s.Store.Bucket(name)
}

func TestNothingIsLeftOfAnImportThatFailsOrIsCancelled(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, ctx := range map[fault.Code]context.Context{fault.Storage: t.Context(), fault.Stopped: cancelled} {
		store, err := storage.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}

		d := deskOver(t, fullStore{store})
		got := d.ImportAgents(ctx, d.items(catalogOf(cardOf("A", ""), cardOf("B", ""))), nil)
		cards, _ := store.Bucket("cards").Keys("")
		versions, _ := store.Bucket("card-versions").Keys("")
		left := len(cards) + len(versions) + len(d.Agents.List())
		if describeOutcomes(got) != "failed failed" || got[0].Fault.Code != want || left > 0 || d.Close() != nil {
			t.Errorf("%+v, %d left", got, left)
		}
	}
}
