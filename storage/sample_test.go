package storage

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"pgregory.net/rapid"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pathIn(folder string) string { return filepath.Join(folder, FileName) }

func keptIn(folder string) []string {
	kept, _ := filepath.Glob(pathIn(folder) + ".damaged-*")
	return kept
}

func read(t rapid.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// contents is what a store holds.
type contents struct {
	Runs   map[run.ID][]timeline.Entry
	Agents map[string]string
}

// readAll reads everything, and so notices any damage.
func readAll(s *Store) (contents, error) {
	all := contents{map[run.ID][]timeline.Entry{}, map[string]string{}}
	agents := s.Bucket("agents")
	runs, runsErr := s.Runs()
	keys, err := agents.Keys("")
	for _, key := range keys {
		value, getErr := agents.Get(key)
		all.Agents[key], err = string(value), cmp.Or(err, getErr)
	}

	for _, summary := range runs {
		_, setupErr := s.Setup(summary.ID)
		err = cmp.Or(err, setupErr, run.EachEntry(s, summary.ID, func(entry timeline.Entry) error {
			all.Runs[summary.ID] = append(all.Runs[summary.ID], entry)
			return nil
		}))
	}

	return all, errors.Join(runsErr, err)
}

func contentsOf(t rapid.TB, s *Store) contents {
	t.Helper()
	all, err := readAll(s)
	must(t, err)
	return all
}

func setupAt(url string) run.Setup {
	return run.Setup{Agent: "A", Delivery: run.Stream, Target: client.Target{Interface: card.Interface{URL: url, Binding: card.JSONRPC, Version: "1.0"}}}
}

func frame(result string) timeline.Entry {
	return timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: `{"jsonrpc":"2.0","id":"1","result":` + result + `}`}
}

const (
	deletedRun  = 31
	deletedText = "an agent that was deleted"
)

// fill makes a store with several levels of pages, free ones among them. Its runs are complete. Its last
// run and one of its agents have been deleted.
func fill(t rapid.TB, folder string, scale int) contents {
	t.Helper()
	s := open(t, folder)
	random := rand.New(rand.NewPCG(1, 1))
	s.owner.Load().db.db.NoSync = true
	agents := map[string][]byte{"deleted": []byte(deletedText)}
	for i := range 60 {
		agents[fmt.Sprint("agent ", i)] = fmt.Appendf(nil, "%0100d", i)
	}

	must(t, s.Bucket("agents").(*kvBucket).PutAll(agents))
	for range deletedRun {
		summary := run.Summary{ID: s.NextRunID(), Agent: "A", State: timeline.Interrupted}
		setup := new(setupAt("http://127.0.0.1:1"))
		add := func(entries ...timeline.Entry) {
			summary.Entries += len(entries)
			s.commit([]run.Batch{{Summary: summary, Setup: setup, Entries: entries, Done: func(err error) { must(t, err) }}})
			setup = nil
		}

		add(timeline.Entry{Kind: timeline.Sent, Operation: protocol.Stream, Raw: "{}"}, frame(agenttest.Task("SUBMITTED")))
		for range random.IntN(5) {
			entries := make([]timeline.Entry, scale*(1+random.IntN(300)))
			for i := range entries {
				entries[i] = frame(agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint(random.Uint64()))))
			}
			add(entries...)
		}

		summary.State = timeline.State(protocol.Completed)
		add(frame(agenttest.Status("COMPLETED", "")), timeline.Entry{Kind: timeline.Closed, Operation: protocol.Stream})
	}

	must(t, errors.Join(s.DeleteRuns(deletedRun), s.Bucket("agents").Delete("deleted")))
	all := contentsOf(t, s)
	must(t, s.Close())
	return all
}
