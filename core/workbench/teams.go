package workbench

import (
	"context"
	"os"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
)

// LoadRoster returns a team's specialists, with the cards and settings of the saved agents. A member that
// is not in the list is added to it.
func (w *Workbench) LoadRoster(ctx context.Context, t team.Team) team.Roster {
	return team.FetchRoster(ctx, t.Members, w.findSavedMember)
}

// findSavedMember is a team.Finder that uses the stored cards.
func (w *Workbench) findSavedMember(ctx context.Context, s *team.Specialist) error {
	saved, err := w.EnsureAgent(ctx, Mention{Text: s.Agent})
	if err != nil {
		return err
	}

	found, err := saved.Card()
	if err != nil {
		return err
	}

	agent, _ := w.ResolveSaved(saved, found) // With no target, only this member's steps fail, when they are sent.
	return agent.fillIn(s)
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
