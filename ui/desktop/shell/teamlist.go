package shell

import (
	"context"
	"slices"

	"a2adesk/core/base/event"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/loop"
)

// followTeams keeps the list of teams as it is on disk.
func (s *Shell) followTeams() {
	var jobs loop.Queue
	var reload loop.Job = func(context.Context) func() {
		s.bench.Teams.Reload()
		return nil
	}

	isOfTeams := func(path string) bool { return workspace.IsAtOrUnder(path, workspace.TeamsFolder) }
	event.Subscribe(s.bench.Client.Events, func(changed workspace.FilesChanged) {
		if slices.ContainsFunc(changed.Paths, isOfTeams) {
			loop.Post(func() { jobs.Replace(reload) })
		}
	})
}

// closeTeamPages closes the page of every team. Their runs go on.
func (s *Shell) closeTeamPages() {
	for _, p := range s.teamPages {
		p.Close()
	}
	clear(s.teamPages)
}
