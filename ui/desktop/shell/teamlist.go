package shell

import (
	"context"
	"slices"

	"a2adesk/core/base/event"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/loop"
)

// followTeams keeps the list of teams as it is on disk, in whichever workspace is open.
func (s *Shell) followTeams() {
	var jobs loop.Queue
	shown := s.bench.Teams.Folder()

	reload := func() {
		jobs.Replace(func(context.Context) func() {
			s.bench.Teams.Reload()

			return func() {
				if folder := s.bench.Teams.Folder(); folder != shown {
					shown = folder
					s.closeUnlistedTeams()
				}
			}
		})
	}

	isOfTeams := func(path string) bool { return workspace.IsAtOrUnder(path, workspace.TeamsFolder) }

	events := s.bench.Client.Events
	event.Subscribe(events, func(workspace.Changed) { loop.Post(reload) })
	event.Subscribe(events, func(changed workspace.FilesChanged) {
		if slices.ContainsFunc(changed.Paths, isOfTeams) {
			loop.Post(reload)
		}
	})
}

// closeUnlistedTeams closes the pages of the last workspace's teams. Their runs go on.
func (s *Shell) closeUnlistedTeams() {
	isUnlisted := func(id string) bool { return id != "" && !s.exists(location{Team: id}) }

	for id, p := range s.teamPages {
		if isUnlisted(id) {
			p.Close()
			delete(s.teamPages, id)
		}
	}

	s.tabs.discard(func(at location) bool { return isUnlisted(at.Team) })
}
