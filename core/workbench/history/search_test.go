package history_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/storage"
)

// No phrase of these is in a frame's own keys and values, or in an escape.
var letters = rapid.SampledFrom([]rune("zZzZqQéÉжЖ😀<\n\"/ "))

var shortEscapes = map[rune]string{'\n': `\n`, '"': `\"`, '/': `\/`}

// spell writes a text part as any JSON writer might.
func spell(t *rapid.T, text string) string {
	spelt := ""
	for _, r := range text {
		plain := string(r)
		if escape, found := shortEscapes[r]; found {
			plain = escape
		}

		var lower, upper string
		for _, unit := range utf16.AppendRune(nil, r) {
			lower += fmt.Sprintf(`\u%04x`, unit)
			upper += fmt.Sprintf(`\u%04X`, unit)
		}

		spelt += rapid.SampledFrom([]string{plain, lower, upper, plain, plain, plain}).Draw(t, "spelling")
	}
	return `[{"text":"-` + spelt + `-"}]`
}

// frameText is a frame's text, with the artifact that it is a chunk of, if any.
type frameText struct {
	artifact string
	text     string
}

// model searches the plain texts. A hit is an entry, which is negative for a joined text.
func model(all []frameText, first int, phrase string) (hits, rows []int) {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(phrase)) }
	begins := map[string]int{}
	joined := map[string]string{}
	chunks := map[string]int{}
	found := map[int]bool{}
	for i, s := range all {
		if s.artifact == "" || chunks[s.artifact] == 0 {
			begins[s.artifact] = first + i
		}

		joined[s.artifact] += s.text
		chunks[s.artifact]++
		if has(s.text) {
			hits = append(hits, first+i)
			found[begins[s.artifact]] = true
		}
	}

	for artifact, text := range joined {
		if artifact != "" && chunks[artifact] > 1 && has(text) {
			hits = append(hits, -begins[artifact])
			found[begins[artifact]] = true
		}
	}

	slices.Sort(hits)
	return hits, slices.Sorted(maps.Keys(found))
}

func (d *desk) search(id run.ID, phrase string) (hits, rows []int) {
	query := search.NewQuery(phrase)
	d.must(d.Runs.Search(context.Background(), []run.ID{id}, query, func(hit run.SearchHit) error {
		if hit.Joined {
			hits = append(hits, -hit.Entry)
		} else {
			hits = append(hits, hit.Entry)
		}

		if query.Snippet(hit.Text).Match == "" {
			return fmt.Errorf("no snippet of %q", hit.Text)
		}
		return nil
	}))

	r := d.open(id)
	positions, caughtUp, err := r.NewFinder(query).Scan(context.Background())
	found, rowsErr := r.RowsAt(positions)
	d.must(cmp.Or(err, rowsErr))
	if !caughtUp {
		d.t.Fatal("the finder is behind")
	}

	for _, row := range found {
		rows = append(rows, row.Index)
	}

	slices.Sort(hits)
	return hits, rows
}

func TestSearchAndFindAgreeWithAPlainModel(test *testing.T) {
	scripts := make(chan []string, 1)
	agent := agenttest.Start(test, "", func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(<-scripts...)
		<-reply.Disconnected
	})

	rapid.Check(test, func(t *rapid.T) {
		// Enough frames make a checkpoint, in which the joined texts then are.
		padding := rapid.SampledFrom([]int{1, 600}).Draw(t, "padding")
		results := slices.Repeat([]string{agenttest.Status("WORKING", "")}, padding)
		all := []frameText{}
		started := map[string]bool{}
		for _, text := range rapid.SliceOfN(rapid.StringOfN(letters, 1, 6, -1), 3, 20).Draw(t, "texts") {
			s := frameText{rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "artifact"), text}

			// With a second text, a status is never taken for a token.
			result := agenttest.Status("WORKING", strings.TrimSuffix(spell(t, text), "]")+`,{"text":""}]`)
			if s.artifact != "" {
				result = agenttest.Artifact(s.artifact, spell(t, text), started[s.artifact])
				started[s.artifact] = true
			}

			all = append(all, frameText{s.artifact, "-" + text + "-"})
			results = append(results, result)
		}

		anyPhrase := rapid.StringMatching(`[zZqéÉж😀]([zQé<\n"/ ]?[zqÉЖ😀])?|[zqé]--|--[zqж]|-[<"/]-?[zq]`)
		phrases := rapid.SliceOfN(anyPhrase, 6, 6).Draw(t, "phrases")
		d := openDesk(t, test.TempDir())
		defer d.quit()

		scripts <- results
		r := d.Runs.Start(setupAt(agent.URL), say("go"), nil)
		teamtest.Eventually(test, "the frames", func() bool {
			stored, _ := d.Store.Runs()
			return len(stored) == 1 && stored[0].Events == len(results)
		})

		isReceived := func(e timeline.Entry) bool { return e.Kind == timeline.Received }
		first := slices.IndexFunc(d.entries(r.ID), isReceived) + padding
		agree := func(d *desk, stage string) {
			for _, phrase := range phrases {
				hits, rows := d.search(r.ID, phrase)
				wantHits, wantRows := model(all, first, phrase)
				if !slices.Equal(hits, wantHits) || !slices.Equal(rows, wantRows) {
					t.Fatalf("%q in the %s run: hits %v, not %v; rows %v, not %v", phrase, stage, hits, wantHits, rows, wantRows)
				}
			}
		}

		agree(d, "live")
		copied := test.TempDir() // With nothing left to write, the file is as a kill would leave it.
		file, err := os.ReadFile(filepath.Join(d.folder, storage.FileName))
		d.must(cmp.Or(err, os.WriteFile(filepath.Join(copied, storage.FileName), file, 0o600)))
		killed := openDesk(t, copied)
		defer killed.quit()

		agree(killed, "killed")
		d.restart()
		agree(d, "closed")
	})
}

func BenchmarkSearch(b *testing.B) {
	d := newDesk(b)
	id := longRun(d, 100_000)
	for _, phrase := range []string{"step 99999", "zebra", "CAFÉ", "日本"} {
		b.Run(phrase, func(b *testing.B) {
			for b.Loop() {
				d.must(d.Runs.Search(b.Context(), []run.ID{id}, search.NewQuery(phrase), func(run.SearchHit) error { return nil }))
			}
		})
	}
}
