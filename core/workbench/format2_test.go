package workbench_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// found counts the hits in the texts that came in chunks.
func (d desk) found(phrase string) (count int) {
	err := d.Runs.Search(context.Background(), d.Runs.IDs(nil), search.NewQuery(phrase), func(hit run.SearchHit) error {
		if hit.Joined {
			count++
		}
		return nil
	})
	if err != nil {
		d.t.Fatal(err)
	}

	return count
}

func TestTheChunksOfFormat1AreSearchedJoined(t *testing.T) {
	d := openDesk(t, unpack(t, "format-1.db.gz"))
	defer d.Close()

	if count := d.found("Seattle from 9 Ja"); count != 1 || d.Store.Repaired() != nil {
		t.Errorf("found %d, %v", count, d.Store.Repaired())
	}
}

func TestAStoreOfFormat2OpensWhole(t *testing.T) {
	d := openDesk(t, unpack(t, "format-2.db.gz"))
	defer d.Close()

	repaired := d.Store.Repaired() != nil
	hasCheckpoint := d.Store.Cache(2, "checkpoint") != nil
	got := []string{fmt.Sprintf("repaired: %v, checkpoint: %t, next: %s", repaired, hasCheckpoint, d.Store.NextRunID())}

	for _, agent := range d.Agents.List() {
		found, err := agent.Card()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprintf("%s, %d skills", agent.Name(), len(found.Card.Skills)))
	}

	d.Teams.Reload()
	for _, saved := range d.Teams.List() {
		got = append(got, fmt.Sprintf("%s, %d members", saved.Name, len(saved.Members)))
	}

	for _, whole := range d.TeamRuns.List(10, "") {
		got = append(got, fmt.Sprintf("%s: %s", whole.Request, whole.State))
	}

	runs, _ := d.Runs.List(10, nil)
	for _, summary := range runs {
		r, err := d.Runs.Open(summary.ID)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := r.Rows(0, r.Snapshot().Rows); err != nil {
			t.Fatal(err)
		}

		now := r.Snapshot()
		got = append(got, fmt.Sprintf("%s %s: %s, listed as %s, %d events, pinned %t, step %t",
			r.ID, summary.Agent, now.State, summary.State, now.Events, d.History.Pinned(r.ID), summary.Team.Run != ""))
	}

	if diff := cmp.Diff([]string{
		"repaired: false, checkpoint: true, next: 7",
		"Weather, 1 skills",
		"Load agent, 1 skills",
		"Day out, 2 members",
		"Weather and a car in Lisbon tomorrow: input-required",
		"6 Load agent: interrupted, listed as interrupted, 10 events, pinned false, step false",
		"4 Car rental: input-required, listed as input-required, 2 events, pinned false, step true",
		"3 Weather: completed, listed as completed, 17 events, pinned false, step true",
		"2 Load agent: completed, listed as completed, 602 events, pinned true, step false",
		"1 Weather: completed, listed as completed, 17 events, pinned false, step false",
	}, got); diff != "" || d.found("word599 word600") != 1 {
		t.Error("it is not whole", diff)
	}
}

// The program that wrote this store kept each token as a status of its own, and glued a thought to its answer.
func TestTokensThatWereStoredApartAreOneAnswer(t *testing.T) {
	words := "It is 4 degrees in Oslo. "
	for i := range 600 {
		words += fmt.Sprint("word", i, " ")
	}

	d := openDesk(t, unpack(t, "format-2-tokens.db.gz"))
	defer d.Close()

	if d.Store.Cache(1, "checkpoint") == nil {
		t.Fatal("the long run has no checkpoint of the older fold")
	}

	for id, want := range map[run.ID]string{1: words + "The end.", 2: "42 euros"} {
		r, err := d.Runs.Open(id)
		if err != nil {
			t.Fatal(err)
		}

		said := r.Answer()
		if said.Text() != want || len(said.Thoughts) != 1 || said.Thoughts[0].Text != "Maybe the total is 7" {
			t.Errorf("run %s answers %q after %v", id, said.Text(), said.Thoughts)
		}
	}
}

func TestAPhraseAcrossTokensThatWereStoredApartIsFound(t *testing.T) {
	folder := unpack(t, "format-2-tokens.db.gz")

	for _, source := range []string{"the entries", "the new caches"} {
		d := openDesk(t, folder)

		for phrase, want := range map[string]int{"degrees in Oslo": 1, "word599 The end": 1, "42 euros": 1, "742": 0} {
			if got := d.found(phrase); got != want {
				t.Errorf("from %s, %q is found %d times", source, phrase, got)
			}
		}

		if summary, _ := d.Runs.Get(1); summary.Fold != timeline.FoldVersion {
			t.Errorf("from %s, the summary is still %+v", source, summary)
		}

		if err := d.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestTheRunsOfFormat2AreGroupedAndKeepTheirCaches(t *testing.T) {
	folder := unpack(t, "format-2.db.gz")
	if err := openDesk(t, folder).Close(); err != nil {
		t.Fatal(err)
	}

	d := openDesk(t, folder)
	defer d.Close()

	var got []string
	for _, conversation := range d.History.Conversations(10, nil) {
		got = append(got, fmt.Sprint(conversation.RunIDs()))
	}

	stored, err := d.Store.Runs()
	lacksAddress := slices.ContainsFunc(stored, func(s run.Summary) bool { return s.Address == "" })
	hasCheckpoint := d.Store.Cache(2, "checkpoint") != nil
	if !slices.Equal(got, []string{"[2 6]", "[1]"}) || err != nil || lacksAddress || !hasCheckpoint {
		t.Errorf("the conversations are %v, and the summaries %+v, %v", got, stored, err)
	}
}
