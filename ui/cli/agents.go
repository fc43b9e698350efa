package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
)

func (in *invocation) agentsCommand() *cobra.Command {
	return group("agents", "Keep a list of agents, and share it as an AI Catalog",
		in.agentsListCommand(), in.agentsAddCommand(), in.agentsRemoveCommand(), in.agentsImportCommand(), in.agentsExportCommand())
}

type listedAgent struct {
	ID       string       `json:"id"`
	Name     string       `json:"name"`
	CardName string       `json:"cardName"`
	URL      string       `json:"url,omitempty"`
	File     string       `json:"file,omitempty"`
	CardURL  string       `json:"cardUrl,omitempty"`
	Protocol string       `json:"protocol,omitempty"`
	Matches  []agents.Hit `json:"matches,omitempty"`
}

func listed(agent agents.Agent, hits []agents.Hit) listedAgent {
	return listedAgent{agent.ID, agent.Name(), agent.CardName, agent.Ref.URL, agent.Ref.File, agent.CardURL, agent.Protocol, hits}
}

func (in *invocation) agentsListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list [WORDS]", Short: "List the saved agents, or those with all the words in their names, skills and tags",
		RunE: in.action(func(_ context.Context, words []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				matches := bench.Agents.Search(strings.Join(words, " "))
				if in.json() {
					all := make([]listedAgent, len(matches))
					for i, match := range matches {
						all[i] = listed(match.Agent, match.Hits)
					}
					return printJSON(in, all, true)
				}

				if len(matches) == 0 && len(bench.Agents.List()) > 0 {
					in.warn("No saved agent has all of those words.")
					return nil
				}

				return in.printAgents(matches, len(words) > 0)
			})
		}),
	}
}

func (in *invocation) printAgents(matches []agents.Match, searched bool) error {
	table := tabwriter.NewWriter(in.out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		if !searched {
			cells = cells[:len(cells)-1]
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}

	row("ID", "NAME", "PROTOCOL", "FROM", "MATCH")
	for _, match := range matches {
		agent := match.Agent
		row(agent.ID, human.Line(agent.Name(), 40), human.Line(cmp.Or(agent.Protocol, "-"), 10), human.Line(agent.Ref.String(), 200), human.Line(match.Why(), 100))
	}

	return table.Flush()
}

// printAgent reports what was done to one agent.
func (in *invocation) printAgent(done string, agent agents.Agent) error {
	if in.json() {
		return printJSON(in, listed(agent, nil), true)
	}
	in.field(done, agent.Name())
	in.field("ID", agent.ID)
	return nil
}

func (in *invocation) agentsAddCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use: "add [REF]", Short: "Save an agent, or refresh one that is saved", Args: cobra.MaximumNArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				in.agent = args[0]
			}

			ref, err := in.parseRef()
			if err == nil {
				err = in.Apply(ctx, ref, nil, "")
			}
			if err != nil {
				return err
			}

			return in.withWorkbench(func(bench *workbench.Workbench) error { return in.addAgent(ctx, bench, ref, strings.TrimSpace(name)) })
		}),
	}

	command.Flags().StringVar(&name, "name", "", "call it this, in place of the name in its card")
	in.signIn.register(command.Flags(), false)
	return command
}

func (in *invocation) addAgent(ctx context.Context, bench *workbench.Workbench, ref client.Ref, name string) error {
	before := len(bench.Agents.List())
	agent, err := bench.Agents.Add(ctx, ref)
	if err == nil && name != "" {
		agent.Nickname, err = name, bench.Agents.Edit(agent.ID, func(r *agents.Record) { r.Nickname = name })
	}
	if err != nil {
		return err
	}
	if found, _ := agent.Card(); ref.URL != "" && found.Strayed(ref) {
		in.warn("Using the card of " + agent.CardName + " at " + agent.CardURL)
	}
	if len(bench.Agents.List()) == before {
		return in.printAgent("Refreshed", agent)
	}

	return in.printAgent("Added", agent)
}

func (in *invocation) agentsRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME|ID|REF", Short: "Forget an agent, with its credentials and saved requests; its runs stay", Args: cobra.ExactArgs(1),
		RunE: in.action(func(_ context.Context, args []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				agent, err := pickAgent(bench.Agents.List(), strings.TrimSpace(args[0]))
				if err == nil {
					err = bench.RemoveAgent(agent.ID)
				}
				if err != nil {
					return err
				}
				return in.printAgent("Removed", agent)
			})
		}),
	}
}

// pickAgent finds the one saved agent that a text means. It contacts no one.
func pickAgent(saved []agents.Agent, text string) (agents.Agent, error) {
	ref, err := client.ParseRef(text)
	isAddress := err == nil && ref.Pasted == ""
	for _, means := range []func(agents.Agent) bool{
		func(a agents.Agent) bool { return a.ID == text },
		func(a agents.Agent) bool { return a.Name() == text },
		func(a agents.Agent) bool { return strings.EqualFold(a.Name(), text) },
		func(a agents.Agent) bool { return ref.URL != "" && (a.Ref.URL == ref.URL || a.CardURL == ref.URL) },
		func(a agents.Agent) bool { return isAddress && a.Home() == ref.Home() },
	} {
		var meant []agents.Agent
		var lines []string
		for _, agent := range saved {
			if means(agent) {
				meant = append(meant, agent)
				lines = append(lines, agent.ID+"  "+agent.Name()+"  "+agent.Ref.String())
			}
		}

		if len(meant) == 1 {
			return meant[0], nil
		}
		if len(meant) > 1 {
			return agents.Agent{}, fault.New(fault.Usage, "That could be any of %d agents", len(meant)).WithDetails(lines[:min(len(lines), 20)]...).WithHint("Give its id.")
		}
	}

	return agents.Agent{}, fault.New(fault.Internal, "No saved agent has that name, id or address").WithHint("`a2adesk agents list` shows them.")
}
