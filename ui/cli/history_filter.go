package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

// filterCommand makes a command about the runs that pass the flags of a filter, newest first.
func (in *invocation) filterCommand(use, summary string, args cobra.PositionalArgs, work func(context.Context, *workbench.Workbench, []run.ID, []string) error) *cobra.Command {
	var f history.Filter
	command := &cobra.Command{
		Use: use, Short: summary, Args: args,
		RunE: in.action(func(ctx context.Context, args []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				for _, agent := range bench.Agents.List() {
					if agent.Nickname != "" && strings.EqualFold(agent.Nickname, f.Agent) {
						f.Agent = agent.ID
					}
				}
				return work(ctx, bench, bench.History.Select(f), args)
			})
		}),
	}

	flags := command.Flags()
	flags.StringVar(&f.Agent, "agent", "", "only the runs of the agent with this `name`")
	flags.StringVar(&f.Skill, "skill", "", "only those of the skill with this `name` or id")
	flags.BoolVar(&f.Pinned, "pinned", false, "only the pinned ones")

	flags.Func("state", "only those in this `state`, such as failed", func(text string) error {
		f.State = timeline.State(strings.NewReplacer("task_state_", "", "_", "-", " ", "-", "cancelled", "canceled").Replace(strings.ToLower(text)))
		if !slices.Contains(history.States, f.State) {
			return fmt.Errorf("the states are %s", strings.Trim(fmt.Sprint(history.States), "[]"))
		}
		return nil
	})

	flags.Func("since", "only those from this `time` on: a date, a date and time, or an age such as 2h", func(text string) (err error) {
		f.Since, _, err = history.ParseWhen(text, time.Now())
		return err
	})

	flags.Func("until", "only those up to this `time`, or to the end of this day", func(text string) (err error) {
		_, f.Until, err = history.ParseWhen(text, time.Now())
		return err
	})

	return command
}

type listedRun struct {
	ID        string         `json:"id"`
	Agent     string         `json:"agent"`
	State     timeline.State `json:"state"`
	Events    int            `json:"events"`
	Skill     string         `json:"skill,omitempty"`
	Title     string         `json:"title"`
	Started   time.Time      `json:"started"`
	TookMS    float64        `json:"tookMs"`
	TaskID    string         `json:"taskId,omitempty"`
	ContextID string         `json:"contextId,omitempty"`
	Pinned    bool           `json:"pinned,omitempty"`
	Imported  bool           `json:"imported,omitempty"`
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (in *invocation) historyListCommand() *cobra.Command {
	return in.filterCommand("list", "List the recorded runs, newest first", cobra.NoArgs, func(_ context.Context, bench *workbench.Workbench, ids []run.ID, _ []string) error {
		return in.printRuns(bench, ids)
	})
}

func (in *invocation) printRuns(bench *workbench.Workbench, ids []run.ID) error {
	listed := make([]listedRun, len(ids))
	rows := [][]string{{"ID", "STARTED", "AGENT", "STATE", "EVENTS", "TOOK", "MESSAGE"}}
	for i, id := range ids {
		r, _ := bench.Runs.Get(id)
		pinned := bench.History.Pinned(id)
		listed[i] = listedRun{id.String(), r.Agent, r.State, r.Events, r.Skill, r.Title, r.Started, milliseconds(r.Latency()), r.TaskID, r.ContextID, pinned, !r.Imported.IsZero()}

		rows = append(rows, []string{
			id.String(), r.Started.Local().Format(time.DateTime), human.Line(r.Agent, 30), string(r.State) + map[bool]string{true: ", pinned"}[pinned],
			fmt.Sprint(r.Events), human.Duration(r.Latency()), r.Title,
		})
	}

	if in.json() {
		return printJSON(in, listed, true)
	}

	return in.table(rows)
}
