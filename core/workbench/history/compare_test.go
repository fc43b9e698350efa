package history_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/history"
)

func TestTheOneBeforeIsTheLastComparableRun(t *testing.T) {
	summaries := []run.Summary{
		{Address: "a", State: "completed"},
		{Address: "a", State: "failed"},
		{Address: "a", State: timeline.Error},
		{Address: "a", State: timeline.Interrupted},
		{Address: "b", State: "completed"},
		{Address: "a", State: "completed", Skill: "Other"},
		{Address: "a", State: "failed"},
		{Address: "a", State: timeline.Error},
		{Address: "a", State: "completed"},
	}
	for i := range summaries {
		summaries[i].Started = time.Unix(int64(i), 0)
	}

	d := newDesk(t)
	d.list(summaries)

	for id, want := range map[run.ID]run.ID{1: 0, 5: 0, 7: 2, 8: 1, 9: 1} {
		summary, _ := d.Runs.Get(id)
		if got := d.History.Previous(summary); got != want {
			t.Errorf("before run %s comes %s, not %s", id, got, want)
		}
	}
}

func (d *desk) compareAnswers(first, second string) history.Passages {
	answering := func(text string) run.ID {
		return d.add(entriesOf("Hi", agenttest.TaskWithArtifact("COMPLETED", text))...)
	}

	comparison, err := d.History.Compare([2]run.ID{answering(first), answering(second)})
	d.must(err)
	return comparison.Result
}

func TestAnswersAreComparedWordByWord(t *testing.T) {
	d := newDesk(t)
	marks := map[history.Change]string{history.Removed: "-", history.Added: "+"}

	for _, c := range []struct{ first, second, want string }{
		{"It is 12.5 degrees in Oslo.", "It is 14.5 degrees in Oslo.", "It is |-12.5|+14.5| degrees in Oslo.|"},
		{"Bring a warm coat today", "Bring a big umbrella today", "Bring a |-warm coat|+big umbrella| today|"},
		{"明天会下雨", "明天会下雪", "明天会下|-雨|+雪|"},
		{"Nothing alike", "Wholly different", ""},
	} {
		got := ""
		for _, words := range d.compareAnswers(c.first, c.second)[0].Words {
			got += marks[words.Change] + words.Text + "|"
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheWordsOfAPassageAddUpToBothSides(t *testing.T) {
	d := newDesk(t)
	piece := rapid.SampledFrom([]string{"one", "two", " ", "\n", "\t", "1,5", "e\u0301", "雨", "👍", "."})
	text := rapid.Map(rapid.SliceOfN(piece, 1, 12), func(pieces []string) string { return strings.Join(pieces, "") })

	rapid.Check(t, func(t *rapid.T) {
		for _, passage := range d.compareAnswers(text.Draw(t, "first"), text.Draw(t, "second")) {
			for side, others := range []history.Change{history.Added, history.Removed} {
				joined := ""
				for _, words := range passage.Words {
					if words.Change != others {
						joined += words.Text
					}
				}

				if want := strings.Join(passage.Lines[side], "\n"); passage.Words != nil && joined != want {
					t.Fatalf("the words give %q, not %q", joined, want)
				}
			}
		}
	})
}
