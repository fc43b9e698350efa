package workbench

import (
	"context"
	"os"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
)

// savedPrefix starts the reference to an agent whose card was pasted, and which so has no address.
const savedPrefix = "saved:"

// MemberRef returns the text by which a team's member refers to a saved agent.
func MemberRef(agent agents.Agent) string {
	switch {
	case agent.Demo != "":
		return team.DemoPrefix + agent.Demo
	case agent.Ref.URL != "":
		return agent.Ref.URL
	case agent.Ref.File != "":
		return agent.Ref.File
	default:
		return savedPrefix + agent.ID
	}
}

// LoadRoster returns a team's specialists, with the cards and settings of the saved agents. A member that
// is not in the list is added to it.
func (w *Workbench) LoadRoster(ctx context.Context, t team.Team) team.Roster {
	return team.FetchRoster(ctx, t.Members, w.findSavedMember)
}

// findSavedMember is a team.Finder that uses the stored cards.
func (w *Workbench) findSavedMember(ctx context.Context, s *team.Specialist) error {
	saved, err := w.ensureMember(ctx, s.Agent)
	if err != nil {
		return err
	}

	found, err := saved.Card()
	if err != nil {
		return err
	}

	agent, _ := ResolveSaved(saved, found) // With no target, only this member's steps fail, when they are sent.
	return agent.fillIn(s)
}

// ensureMember returns the saved agent that a member refers to. If there is none, it adds one.
func (w *Workbench) ensureMember(ctx context.Context, memberRef string) (agents.Agent, error) {
	if name, isDemo := strings.CutPrefix(memberRef, team.DemoPrefix); isDemo {
		return w.ensureDemo(ctx, name)
	}

	agent, listed := w.Agents.Find(func(a agents.Agent) bool { return MemberRef(a) == memberRef })
	if listed {
		return agent, nil
	}

	if strings.HasPrefix(memberRef, savedPrefix) {
		err := fault.New(fault.CardNotFound, "This member's card was pasted, and is no longer in the list")
		return agents.Agent{}, err
	}

	ref, err := client.ParseRef(memberRef)
	if err != nil {
		return agents.Agent{}, err
	}

	if agent, listed := w.Agents.Match(ref, ref.URL); listed {
		return agent, nil
	}

	return w.Agents.Add(ctx, ref)
}

// addBuiltInTeams saves each built-in team that is not in the library.
func (w *Workbench) addBuiltInTeams() error {
	for _, name := range team.BuiltInNames {
		_, exists := w.Teams.Find(func(s team.Saved) bool { return s.BuiltIn == name })
		if exists {
			continue
		}

		source, err := team.BuiltInYAML(name)
		if err != nil {
			return err
		}

		if _, err := w.Teams.Save(team.Saved{BuiltIn: name, Source: string(source)}); err != nil {
			return err
		}
	}

	return nil
}

// ImportTeam saves the team in a file. Its text is kept as it is, unless reading changed the team, as
// by making a path absolute.
func (w *Workbench) ImportTeam(path string) (team.Saved, error) {
	resolved, err := team.ReadFile(path)
	if err != nil {
		return team.Saved{}, err
	}

	data, _ := os.ReadFile(path) // If the file has just gone, the text is generated below.
	source, _ := jsondoc.DecodeText(data)

	asWritten, _ := team.Parse(data)
	if asWritten.YAML() != resolved.YAML() {
		source = resolved.YAML()
	}

	source = strings.ReplaceAll(source, "\r\n", "\n")
	return w.Teams.Save(team.Saved{Source: source})
}
