package workbench

import (
	"context"
	"os"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
)

// NotFetched is the fault code of a member whose card KnownRoster does not have.
const NotFetched fault.Code = "A2ADESK_ERR_NOT_FETCHED"

func mentionOf(member team.Member) Mention { return Mention{Text: member.Agent, File: member.File} }

// LoadRoster returns a team's specialists, with the cards and settings of the saved agents. A member that
// is not in the list is added to it.
func (w *Workbench) LoadRoster(ctx context.Context, t team.Team) team.Roster {
	return team.FetchRoster(ctx, t.Members, func(ctx context.Context, s *team.Specialist) error {
		saved, err := w.EnsureAgent(ctx, mentionOf(s.Member))
		if err != nil {
			return err
		}
		return w.fillInSaved(s, saved)
	})
}

// KnownRoster is like LoadRoster, but contacts no one.
func (w *Workbench) KnownRoster(ctx context.Context, t team.Team) team.Roster {
	return team.FetchRoster(ctx, t.Members, func(_ context.Context, s *team.Specialist) error {
		saved, isKnown, err := w.KnownAgent(mentionOf(s.Member))
		if err != nil {
			return err
		}
		if !isKnown {
			return fault.New(NotFetched, "Its card has not been fetched")
		}
		return w.fillInSaved(s, saved)
	})
}

func (w *Workbench) fillInSaved(s *team.Specialist, saved agents.Agent) error {
	found, err := saved.Card()
	if err != nil {
		return err
	}

	agent, _ := w.ResolveSaved(saved, found) // With no target, only this member's steps fail, when they are sent.
	return agent.fillIn(s)
}

// TeamEnvironment returns the environment in use, as a team needs it. It never blocks.
func (r *Runner) TeamEnvironment() team.Environment {
	current := r.Workspaces.Current()
	return team.Environment{Name: current.Name, VariablesFor: current.VariablesFor}
}

// LoadTeam returns the team that a text stands for: demo:NAME, a file's path, or the name of a team in the workspace.
func (r *Runner) LoadTeam(ref string) (teamfiles.Saved, error) {
	info, statErr := os.Stat(ref)
	isFile := statErr == nil && !info.IsDir()
	if isFile || strings.HasPrefix(ref, team.DemoPrefix) {
		return r.loadTeamFile(ref)
	}

	saved, found, err := r.findTeam(strings.TrimPrefix(ref, namePrefix))
	switch {
	case err != nil:
		return saved, err
	case found && saved.Fault != nil:
		return saved, saved.Fault
	case found:
		return saved, nil
	case strings.ContainsAny(ref, `/\`) || workspace.IsYAML(ref):
		return r.loadTeamFile(ref) // Its error says why the file cannot be read.
	}

	hint := "Name one in the workspace's teams folder, or give --file or --member."
	if names := r.Teams.FileNames(); names != nil {
		hint = "Use " + human.Line(human.JoinOr(names), 500) + ", or give --file or --member."
	}
	return saved, fault.New(fault.Usage, "The workspace has no team named %q", human.Line(ref, 80)).WithHint(hint)
}

func (r *Runner) loadTeamFile(ref string) (teamfiles.Saved, error) {
	loaded, err := team.Load(ref)
	if err != nil || r.registry == nil {
		return teamfiles.Saved{Team: loaded}, err
	}

	own, _ := r.Teams.AtFile(ref) // Its recorded runs belong to the workspace's team, if it is one.
	return teamfiles.Saved{Team: loaded, Identity: own.Identity}, nil
}

func (r *Runner) findTeam(name string) (saved teamfiles.Saved, found bool, err error) {
	r.Teams.Reload()

	saved, found, err = r.Teams.Named(name)
	mayBeStored := r.registry == nil && r.readSaved != nil && r.Workspaces.Current().Workspace.IsDefault
	if found || err != nil || !mayBeStored {
		return saved, found, err
	}

	// Opening the store moves any teams that an earlier version has left in it.
	if err := r.readSaved(func(*agents.Registry) error { return nil }); err != nil {
		return saved, false, err
	}

	r.Teams.Reload()
	return r.Teams.Named(name)
}
