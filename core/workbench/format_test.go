package workbench_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/connect/client"
	"a2adesk/core/run/answer"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

// unpack copies a store that a real window wrote, and was killed over in the middle of a run, into a new data folder.
func unpack(t *testing.T, name string) string {
	t.Helper()
	packed, err := os.Open(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()

	reader, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}

	data, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}

	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, storage.FileName), data, 0o600); err != nil {
		t.Fatal(err)
	}

	return folder
}

// What users stored must open, whole, in every later version. Never regenerate a fixture; add one.
func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	store, err := storage.Open(unpack(t, "format-1.db.gz"))
	if err != nil {
		t.Fatal(err)
	}

	bench, err := workbench.Open(store, client.New("test"))
	if err != nil {
		t.Fatal(err)
	}
	defer bench.Close()

	var got []string
	for _, agent := range bench.Agents.List() {
		found, err := agent.Card()
		drafts, _ := bench.Drafts.Latest(agent.ID)
		if err != nil {
			t.Fatal(err)
		}

		line := fmt.Sprintf("%s, demo %q, %d skills, %d drafts", agent.Name(), agent.Demo, len(found.Card.Skills), len(drafts))
		got = append(got, line)
	}

	got = append(got, savedRequests(t, bench)...)

	runs, _ := bench.Runs.List(10, nil)
	for _, summary := range runs {
		r, err := bench.Runs.Open(summary.ID)
		if err != nil {
			t.Fatal(err)
		}

		now := r.Snapshot()
		results := r.Answer().Results
		line := fmt.Sprintf("%s: %s, listed as %s, %d events, %d output schemas",
			summary.Agent, now.State, summary.State, now.Events, len(r.Setup.Outputs))
		for _, result := range results[:min(len(results), 1)] {
			line += ", " + answer.Summarise(result.Parts)[:20]
		}

		got = append(got, line)
	}

	if diff := cmp.Diff([]string{
		`Sky, demo "weather", 1 skills, 1 drafts`,
		`Flights, demo "flights", 1 skills, 1 drafts`,
		`Hotels, demo "hotels", 3 skills, 1 drafts`,
		"requests/sky.yaml, for demo:weather: Next week",
		"Flights: interrupted, listed as interrupted, 2 events, 1 output schemas",
		"Hotels: input-required, listed as input-required, 3 events, 1 output schemas",
		"Weather: completed, listed as completed, 18 events, 1 output schemas, ## Seattle from 9 Ja",
	}, got); diff != "" {
		t.Error(diff)
	}
}
