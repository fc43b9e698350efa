package workbench

import (
	"cmp"
	"context"
	"os"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench/agents"
)

// savedPrefix refers to an agent whose card was pasted, and so has no other address.
const savedPrefix = "saved:"

// RefOf returns what a team calls a saved agent by.
func RefOf(agent agents.Agent) string {
	if agent.Demo != "" {
		return team.DemoPrefix + agent.Demo
	}
	return cmp.Or(agent.Ref.URL, agent.Ref.File, savedPrefix+agent.ID)
}

// Roster returns a team's specialists, with the cards and settings of the saved agents. A member that
// is not in the list is added to it.
func (w *Workbench) Roster(ctx context.Context, t team.Team) team.Roster {
	return team.Gather(ctx, t.Members, func(ctx context.Context, s *team.Specialist) error {
		agent, err := w.member(ctx, s.Agent)
		if err != nil {
			return err
		}

		found, err := agent.Card()
		if err != nil {
			return err
		}

		resolved, _ := SavedAgent(agent, found) // A step with no target fails alone, when it is sent.
		resolved.fillIn(s)

		return nil
	})
}

func (w *Workbench) member(ctx context.Context, text string) (agents.Agent, error) {
	if name, isDemo := strings.CutPrefix(text, team.DemoPrefix); isDemo {
		return w.addDemo(ctx, name)
	}

	if agent, listed := w.Agents.Find(func(a agents.Agent) bool { return RefOf(a) == text }); listed {
		return agent, nil
	} else if strings.HasPrefix(text, savedPrefix) {
		return agent, fault.New(fault.CardNotFound, "This member's card was pasted, and is no longer in the list")
	}

	ref, err := client.ParseRef(text)
	if agent, listed := w.Agents.Match(ref, ref.URL); listed || err != nil {
		return agent, err
	}

	return w.Agents.Add(ctx, ref)
}

// addBuiltInTeams puts each built-in team in the list, unless it is there.
func (w *Workbench) addBuiltInTeams() error {
	for _, name := range team.BuiltIn {
		if _, listed := w.Teams.Find(func(s team.Saved) bool { return s.BuiltIn == name }); listed {
			continue
		}

		source, err := team.BuiltInYAML(name)
		if err == nil {
			_, err = w.Teams.Save(team.Saved{BuiltIn: name, Source: string(source)})
		}
		if err != nil {
			return err
		}
	}

	return nil
}

// ImportTeam saves the team in a file. Its text is kept as it is, unless a path in it had to be made absolute.
func (w *Workbench) ImportTeam(path string) (team.Saved, error) {
	read, err := team.ReadFile(path)
	if err != nil {
		return team.Saved{}, err
	}

	data, _ := os.ReadFile(path) // If it has gone since, the team is written afresh.
	source, _ := jsondoc.FileText(data)
	if asWritten, _ := team.Parse(data); asWritten.YAML() != read.YAML() {
		source = read.YAML()
	}

	return w.Teams.Save(team.Saved{Source: strings.ReplaceAll(source, "\r\n", "\n")})
}

func (w *Workbench) plannerSettings() kv.Records[llm.Planner] {
	return kv.Records[llm.Planner]{Bucket: w.Store.Bucket("settings")}
}

// Planner returns the model that drafts plans. Its URL is empty unless the user has set one.
func (w *Workbench) Planner() llm.Planner { return *w.planner.Load() }

// SetPlanner keeps the planner's settings, and its key for as long as the program runs.
func (w *Workbench) SetPlanner(planner llm.Planner) error {
	if planner.URL != "" {
		if err := planner.Check(); err != nil {
			return err
		}
	}

	w.planner.Store(&planner)
	return w.plannerSettings().Save("planner", planner)
}
