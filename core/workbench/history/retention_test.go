package history_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/core/workbench/teamfiles"
)

// list stores runs that are only summaries, which is all that lists and rules look at.
func (d *desk) list(summaries []run.Summary) {
	for i := range summaries {
		summaries[i].ID = d.Store.NextRunID()
		summaries[i].Entries = 1
		d.Store.Append(run.Batch{
			Summary: summaries[i],
			Setup:   new(setupAt("http://127.0.0.1:1")),
			Entries: []timeline.Entry{sent},
			Done:    func(error) {},
		})
	}
	d.restart()
}

func areInOneConversation(a, b run.Summary) bool {
	return a.ContextID != "" && a.ContextID == b.ContextID && !a.IsTeamStep() && !b.IsTeamStep()
}

func TestRetentionDeletesOnlyWhatTheRuleNames(test *testing.T) {
	unfinished := []timeline.State{"working", "input-required", "auth-required"}
	states := []timeline.State{"completed", "completed", "failed", timeline.Error, timeline.Interrupted}
	states = append(states, unfinished...)
	anyRun := rapid.Custom(func(t *rapid.T) run.Summary {
		s := run.Summary{
			Started: time.Now().Add(-time.Duration(rapid.IntRange(0, 9).Draw(t, "days"))*day - day/2),
			Elapsed: time.Duration(rapid.IntRange(0, 1).Draw(t, "took")) * day,
			State:   rapid.SampledFrom(states).Draw(t, "state"),
			Team:    run.TeamLink{Run: rapid.SampledFrom([]string{"", "", "a", "b"}).Draw(t, "team")},

			ContextID: rapid.SampledFrom([]string{"", "", "x", "y"}).Draw(t, "context"),
		}

		s.Pending = s.State == timeline.Interrupted && rapid.Bool().Draw(t, "pending")
		return s
	})

	rapid.Check(test, func(t *rapid.T) {
		d := openDesk(t, test.TempDir())
		all := rapid.SliceOfN(anyRun, 1, 12).Draw(t, "runs")
		defer d.quit()

		d.list(all)
		rule := history.Retention{
			Age:  yamldoc.Span(time.Duration(rapid.IntRange(0, 5).Draw(t, "age")) * day),
			Runs: rapid.IntRange(0, 5).Draw(t, "keep"),
		}
		pinned := all[rapid.IntRange(0, len(all)-1).Draw(t, "pin")].ID
		if count, err := d.History.Prune(); count != 0 || err != nil {
			t.Fatalf("%d were deleted without a rule, %v", count, err)
		}

		d.must(errors.Join(d.History.Pin(pinned, true), d.History.SetRetention(rule)))
		d.restart()
		slices.SortStableFunc(all, func(a, b run.Summary) int { return a.Started.Compare(b.Started) })
		stays := func(s run.Summary) bool {
			position := slices.IndexFunc(all, func(other run.Summary) bool { return other.ID == s.ID })
			tooMany := rule.Runs > 0 && position < len(all)-rule.Runs
			tooOld := rule.Age > 0 && time.Since(s.Started)-s.Elapsed > time.Duration(rule.Age)
			expired := tooMany || tooOld
			return !expired || s.ID == pinned || s.Pending || slices.Contains(unfinished, s.State)
		}

		var want []run.ID
		for _, s := range slices.Backward(all) {
			keepsTeamRun := func(step run.Summary) bool { return step.Team == s.Team && stays(step) }
			keepsConversation := func(other run.Summary) bool { return areInOneConversation(s, other) && stays(other) }
			keptWithTeam := s.IsTeamStep() && slices.ContainsFunc(all, keepsTeamRun)
			if stays(s) || keptWithTeam || slices.ContainsFunc(all, keepsConversation) {
				want = append(want, s.ID)
			}
		}

		count, err := d.History.Prune()
		d.restart()
		if err != nil || count != len(all)-len(want) || !slices.Equal(d.Runs.IDs(nil), want) {
			t.Fatalf("%v are left, not %v; %v", d.Runs.IDs(nil), want, err)
		}
	})
}

func TestATeamsRunIsClearedWholeAndOnlyOnceItHasEnded(t *testing.T) {
	agents := []*teamtest.Agent{{Name: "Quick"}, {Name: "Slow", Turns: []teamtest.Turn{teamtest.Hangs()}}}
	teamtest.Start(t, agents...)
	d := newDesk(t)
	both := team.Team{Members: []team.Member{{Agent: agents[0].URL}, {Agent: agents[1].URL}}}
	roster := d.LoadRoster(t.Context(), both)
	teamRun, err := d.TeamRuns.Start(team.Order{Plan: team.DraftPlan(both, roster, "Quick job and slow job", nil), Roster: roster})
	d.must(err)
	teamtest.Eventually(t, "one step's end", func() bool {
		completed := d.History.Select(history.Filter{State: "completed"})
		working := d.History.Select(history.Filter{State: "working"})
		return len(completed) == 1 && len(working) == 1
	})
	if count, err := d.History.DeleteAllowed(d.Runs.IDs(nil)); count != 0 || err != nil {
		t.Fatalf("%d steps of a live team were deleted, %v", count, err)
	}

	teamRun.Cancel()
	teamtest.Eventually(t, "the end", func() bool { return len(d.History.Deletable(d.Runs.IDs(nil))) == 2 })
	half, halfErr := d.History.DeleteAllowed([]run.ID{1})
	count, err := d.History.DeleteAllowed(d.Runs.IDs(nil))
	d.must(errors.Join(halfErr, err))
	if half != 0 || count != 2 || len(d.TeamRuns.List(math.MaxInt, "")) > 0 {
		t.Errorf("%d and then %d were deleted", half, count)
	}
}

func TestATeamsConversationIsPrunedWholeOrNotAtAll(t *testing.T) {
	first, second := &teamtest.Agent{Name: "Quick"}, &teamtest.Agent{Name: "Late"}
	teamtest.Start(t, first, second)
	d := newDesk(t)

	var turn workbench.TeamTurn
	pair := teamfiles.Saved{Team: team.Team{Members: []team.Member{{Agent: first.URL}, {Agent: second.URL}}}}
	for _, turn.Text = range []string{"Ask Quick", "Ask Late"} {
		r, err := d.ContinueTeam(t.Context(), pair, turn)
		d.must(err)
		turn.Previous = r

		teamtest.Eventually(t, "the end", func() bool {
			status, _ := r.WatchStatus()
			return status.State == "completed" && len(d.History.Deletable(d.Runs.IDs(nil))) == r.View().Turn
		})
	}

	if expired := d.History.Expired(history.Retention{Runs: 1}, time.Now()); len(expired) > 0 {
		t.Errorf("%v would be pruned, though the last turn keeps it", expired)
	}

	count, err := d.History.DeleteAllowed(d.Runs.IDs(nil))
	d.must(err)
	if turns := d.TeamRuns.List(math.MaxInt, ""); count != 2 || len(turns) > 0 {
		t.Errorf("%d runs were deleted, which leaves %+v", count, turns)
	}
}

func BenchmarkOpenAHundredThousandRuns(b *testing.B) {
	d := newDesk(b)
	d.list(slices.Repeat([]run.Summary{{
		AgentID:   "01a0c1e2-7b1c-7c55-9d0e-3f2a1b4c5d6e",
		Agent:     "Weather",
		SkillID:   "forecast",
		Skill:     "Forecast",
		Title:     "Seattle, next week",
		Started:   time.Now(),
		State:     "completed",
		Events:    5,
		Elapsed:   time.Second,
		TaskID:    "11a0c1e2-7b1c-7c55-9d0e-3f2a1b4c5d6e",
		ContextID: "21a0c1e2-7b1c-7c55-9d0e-3f2a1b4c5d6e",
	}}, 100_000))

	for b.Loop() {
		d.restart()
	}
}
