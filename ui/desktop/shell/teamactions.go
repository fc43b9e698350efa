package shell

import (
	"context"

	"a2adesk/core/team"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
)

// teamActions are the ways to get a team: a new one, an imported one, or the demo's.
type teamActions struct {
	shell *Shell
}

func (a *teamActions) create() {
	save := func(context.Context) (teamfiles.Saved, error) { return a.shell.bench.Teams.Create() }

	a.getAndShow(save, (*teamPage).Focus)
}

func (a *teamActions) pickAndImport() { kit.PickFile(a.importFile) }

func (a *teamActions) importFile(path string) {
	read := func(context.Context) (teamfiles.Saved, error) { return a.shell.bench.Teams.Import(path) }

	a.getAndShow(read, func(p *teamPage) {
		p.FetchCards()
		p.Focus()
	})
}

// planTrip starts the demo agents, and runs the built-in team.
func (a *teamActions) planTrip() {
	bench := a.shell.bench

	startDemo := func(ctx context.Context) (teamfiles.Saved, error) {
		if _, err := bench.StartDemo(ctx); err != nil {
			return teamfiles.Saved{}, err
		}

		trip, _ := bench.Teams.Find(func(saved teamfiles.Saved) bool { return saved.BuiltIn == team.BuiltInNames[0] })

		return trip, nil
	}

	a.getAndShow(startDemo, (*teamPage).RunExample)
}

// getAndShow gets a team in the background, shows its page, and passes that to onShown.
func (a *teamActions) getAndShow(get func(context.Context) (teamfiles.Saved, error), onShown func(*teamPage)) {
	var saved teamfiles.Saved
	work := func(ctx context.Context) (err error) {
		saved, err = get(ctx)
		return err
	}

	a.shell.inBackground(work, func() {
		p := a.shell.showTeam(saved.ID)
		a.shell.tabs.keepCurrent()
		onShown(p)
	})
}
