package shell

import (
	"context"

	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/feature/teams"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// teamPage is a team's page, with the place where one of its steps' runs is shown.
type teamPage struct {
	*teams.Page
	shell *Shell
	id    string
	slot  *runSlot
}

func (s *Shell) showTeam(id string) *teamPage {
	p := s.teams[id]
	if p == nil {
		p = &teamPage{shell: s, id: id, slot: newRunSlot(s, func() bool { return false })}
		p.Page, s.teams[id] = teams.New(p, s.bench, id), p
		if latest := s.bench.TeamRuns.List(1, id); len(latest) > 0 && team.Unfinished(latest[0].State) && id != "" {
			p.ShowRun(latest[0].ID)
		}
	} else if s.page != page(p) {
		p.Reload() // Its members' cards may have changed.
	}

	s.show(p)
	return p
}

// showTeamRun opens a run with its team or, if that is not in the list, on a page for those without one.
func (s *Shell) showTeamRun(summary team.Summary) {
	saved, _ := s.bench.Teams.Get(summary.TeamID)
	s.showTeam(saved.ID).ShowRun(summary.ID)
}

// withTeam shows the team that some work gives.
func (s *Shell) withTeam(work func(context.Context) (team.Saved, error), then func(*teamPage)) {
	loop.Go(func(ctx context.Context) func() {
		saved, err := work(ctx)
		return func() {
			s.status.report(err)
			if err == nil {
				then(s.showTeam(saved.ID))
			}
		}
	})
}

// planTrip starts the demo agents, and sets the built-in team to work.
func (s *Shell) planTrip() {
	s.withTeam(func(ctx context.Context) (team.Saved, error) {
		_, err := s.bench.StartDemo(ctx)
		trip, _ := s.bench.Teams.Find(func(saved team.Saved) bool { return saved.BuiltIn == team.BuiltIn[0] })
		return trip, err
	}, (*teamPage).Start)
}

func (s *Shell) newTeam() {
	s.withTeam(func(context.Context) (team.Saved, error) {
		return s.bench.Teams.Save(team.Saved{Source: team.Team{Name: "New team"}.YAML()})
	}, (*teamPage).Focus)
}

func (s *Shell) importTeam(path string) {
	s.withTeam(func(context.Context) (team.Saved, error) { return s.bench.ImportTeam(path) }, (*teamPage).Focus)
}

func (p *teamPage) refresh() {
	p.CatchUp()
	p.slot.refresh()
}

func (p *teamPage) runs() *runSlot {
	if p.slot.view == nil {
		return nil
	}
	return p.slot
}

// StepView implements teams.Host.
func (p *teamPage) StepView(r *run.Run) kit.View {
	if r == nil {
		p.slot.clear()
	} else {
		p.slot.put(r)
	}
	return p.slot
}

// Question implements teams.Host.
func (p *teamPage) Question(r *run.Run) teams.Reply { return runs.NewReplyBar(r, p.slot) }

// Changed implements teams.Host.
func (p *teamPage) Changed() { p.shell.refresh() }

// Removed implements teams.Host.
func (p *teamPage) Removed() {
	p.Close()
	delete(p.shell.teams, p.id)
	if p.shell.page == page(p) {
		p.shell.showFirst()
	}
}
