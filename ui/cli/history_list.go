package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

type historyListCommand struct {
	app    *app
	filter filterFlags
}

func newHistoryListCommand(app *app) *cobra.Command {
	c := &historyListCommand{app: app}
	command := &cobra.Command{
		Use:   "list",
		Short: "List the recorded runs, newest first",
		Args:  cobra.NoArgs,
		RunE:  app.workbenchAction(c.run),
	}
	c.filter.register(command.Flags())

	return command
}

func (c *historyListCommand) run(_ context.Context, bench *workbench.Workbench, _ []string) error {
	return printRuns(c.app.out, bench, c.filter.selectRuns(bench))
}

type runJSON struct {
	ID          string         `json:"id"`
	Agent       string         `json:"agent"`
	Environment string         `json:"environment,omitempty"`
	State       timeline.State `json:"state"`
	Events      int            `json:"events"`
	Skill       string         `json:"skill,omitempty"`
	Title       string         `json:"title"`
	Started     time.Time      `json:"started"`
	TookMS      float64        `json:"tookMs"`
	TaskID      string         `json:"taskId,omitempty"`
	ContextID   string         `json:"contextId,omitempty"`
	Pinned      bool           `json:"pinned,omitempty"`
	Imported    bool           `json:"imported,omitempty"`
}

func printRuns(out *output.Printer, bench *workbench.Workbench, ids []run.ID) error {
	if out.IsJSON() {
		listed := make([]runJSON, len(ids))
		for i, id := range ids {
			listed[i] = newRunJSON(bench, id)
		}
		return out.JSON(listed)
	}

	rows := [][]string{{"ID", "STARTED", "AGENT", "STATE", "EVENTS", "TOOK", "MESSAGE"}}
	for _, id := range ids {
		rows = append(rows, runRow(bench, id))
	}

	return out.ClippedTable(rows)
}

func newRunJSON(bench *workbench.Workbench, id run.ID) runJSON {
	summary, _ := bench.Runs.Get(id)

	return runJSON{
		ID:          id.String(),
		Agent:       summary.Agent,
		Environment: summary.Environment,
		State:       summary.State,
		Events:      summary.Events,
		Skill:       summary.Skill,
		Title:       summary.Title,
		Started:     summary.Started,
		TookMS:      output.Milliseconds(summary.Latency()),
		TaskID:      summary.TaskID,
		ContextID:   summary.ContextID,
		Pinned:      bench.History.Pinned(id),
		Imported:    !summary.Imported.IsZero(),
	}
}

func runRow(bench *workbench.Workbench, id run.ID) []string {
	summary, _ := bench.Runs.Get(id)

	state := string(summary.State)
	if bench.History.Pinned(id) {
		state += ", pinned"
	}

	agent := human.Line(summary.Agent, 30)
	if summary.Environment != "" {
		agent += " · " + human.Line(summary.Environment, 20)
	}

	return []string{
		id.String(),
		summary.Started.Local().Format(time.DateTime),
		agent,
		state,
		strconv.Itoa(summary.Events),
		human.Duration(summary.Latency()),
		summary.Title,
	}
}
