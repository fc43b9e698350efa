package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/jsonview"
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
	ids, err := c.filter.selectRuns(bench)
	if err != nil {
		return err
	}

	return printRuns(c.app.out, bench, ids)
}

func printRuns(out *output.Printer, bench *workbench.Workbench, ids []run.ID) error {
	if out.IsJSON() {
		listed := make([]jsonview.Run, len(ids))
		for i, id := range ids {
			listed[i] = jsonview.NewRun(bench, id)
		}
		return out.JSON(listed)
	}

	rows := [][]string{{"ID", "STARTED", "AGENT", "STATE", "EVENTS", "TOOK", "MESSAGE"}}
	for _, id := range ids {
		rows = append(rows, runRow(bench, id))
	}

	return out.ClippedTable(rows)
}

func runRow(bench *workbench.Workbench, id run.ID) []string {
	summary, _ := bench.Runs.Get(id)

	state := string(summary.State)
	if summary.Injected != "" {
		state += ", injected"
	}
	if summary.IsMocked {
		state += ", mocked"
	}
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
