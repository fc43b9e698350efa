package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/workbench/history"
)

const day = 24 * time.Hour

// fileOfRuns is an export of completed runs that ran some days ago, each in a time zone and a context of its own.
func fileOfRuns(daysAgo ...int) string {
	file := fmt.Sprintf(`{"format":"a2adesk-runs","version":1,"runs":%d}`+"\n", len(daysAgo))
	for _, days := range daysAgo {
		zone := time.FixedZone("", (days%24-12)*3600)
		started := time.Now().Add(-time.Duration(days) * day).In(zone).Format(time.RFC3339)

		completion := strings.ReplaceAll(done.Raw, `"c1"`, fmt.Sprintf(`"c%d"`, days))

		file += fmt.Sprintf(`{"title":"%d days","started":%q,"entries":2,"setup":{"agent":"A"}}`+"\n", days, started)
		file += `{"kind":"sent","operation":"SendStreamingMessage","raw":"{}"}` + "\n"
		file += fmt.Sprintf(`{"kind":"received","operation":"SendStreamingMessage","raw":%q}`+"\n", completion)
	}

	return file
}

func TestRunsAreInTheOrderInWhichTheyRan(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		d := openDesk(t, test.TempDir())
		defer d.quit()

		ages := rapid.SliceOfNDistinct(rapid.IntRange(0, 40), 1, 8, rapid.ID).Draw(t, "ages")
		imported, err := d.History.Import(test.Context(), strings.NewReader(fileOfRuns(ages...)))
		d.must(err)
		if rapid.Bool().Draw(t, "restart") {
			d.restart()
		}

		var newestFirst []run.ID
		for _, age := range slices.Sorted(slices.Values(ages)) {
			newestFirst = append(newestFirst, imported.Added[slices.Index(ages, age)])
		}
		if got := d.History.Select(history.Filter{}); !slices.Equal(got, newestFirst) {
			t.Fatalf("listed as %v, not %v", got, newestFirst)
		}

		samples := d.History.Latencies(newestFirst)[0].Samples
		file := d.export(newestFirst...).String()
		for i, id := range newestFirst {
			summary, _ := d.Runs.Get(id)
			previous := append(slices.Clone(newestFirst), 0)[i+1]
			_, restOfFile, _ := strings.Cut(file, `"`+summary.Title)
			newerInFile := strings.Count(restOfFile, `"title"`)
			if d.History.Previous(summary) != previous || samples[len(samples)-1-i].Run != id || newerInFile != i {
				t.Fatalf("run %s is out of place", id)
			}
		}
	})
}

func TestAnImportSaysWhatTheRuleWillDelete(t *testing.T) {
	for _, c := range []struct {
		rule    history.Retention
		warning string
		left    []run.ID
	}{
		{history.Retention{}, "", []run.ID{1, 3, 2, 4}},
		{history.Retention{Age: yamldoc.Span(99 * day)}, "", []run.ID{1, 3, 2, 4}},
		{history.Retention{Age: yamldoc.Span(7 * day)}, "delete 1 of the imported runs", []run.ID{1, 3}},
		{history.Retention{Runs: 3}, "delete 1 of the imported runs", []run.ID{1, 3, 2}},
		{history.Retention{Runs: 2}, "imported runs, and 1 older run that you had already", []run.ID{1, 3}},
	} {
		d := newDesk(t)
		_, err := d.History.Import(t.Context(), strings.NewReader(fileOfRuns(0, 10)))
		d.must(err)
		d.must(d.History.SetRetention(c.rule))

		imported, err := d.History.Import(t.Context(), strings.NewReader(fileOfRuns(5, 50)))
		d.must(err)
		warning := imported.Warning()
		if (warning == nil) != (c.warning == "") || warning != nil && !strings.HasSuffix(warning.Message, c.warning) {
			t.Errorf("%+v: warned %v", c.rule, warning)
		}

		_, err = d.History.Prune()
		d.must(err)
		if left := d.Runs.IDs(nil); !slices.Equal(left, c.left) {
			t.Errorf("%+v: %v are left", c.rule, left)
		}
	}
}
