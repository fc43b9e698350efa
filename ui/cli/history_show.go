package cli

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

type historyShowCommand struct {
	app *app
}

func newHistoryShowCommand(app *app) *cobra.Command {
	c := &historyShowCommand{app: app}

	return &cobra.Command{
		Use:   "show ID",
		Short: "Print a recorded run, one entry a line",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),

		Annotations: map[string]string{extraFormatsKey: output.Answer},
	}
}

func (c *historyShowCommand) run(ctx context.Context, bench *workbench.Workbench, args []string) error {
	summary, err := findRun(bench, args[0])
	if err != nil {
		return err
	}

	if c.app.out.IsAnswer() {
		return c.printAnswer(bench, summary.ID)
	}

	setup, err := bench.Store.Setup(summary.ID)
	if err != nil {
		return err
	}

	out := c.app.out
	printer := output.NewEntryPrinter(out, setup.Target.Decoder())
	isMasked := false
	err = bench.Runs.EachEntry(summary.ID, setup, func(entry timeline.Entry) error {
		isMasked = isMasked || run.HidesReceived(entry)
		printer.Print(entry)
		return ctx.Err()
	})

	if isMasked {
		out.Warn(output.MaskedNote)
	}

	// The summary is known even if not every entry could be read.
	if !out.IsJSON() {
		out.Field("Task", summary.TaskID)
		out.Field("Context", summary.ContextID)
		out.Field("State", string(summary.State))
	}

	return err
}

func (c *historyShowCommand) printAnswer(bench *workbench.Workbench, id run.ID) error {
	r, err := bench.Runs.Open(id)
	if err != nil {
		return err
	}

	output.PrintAnswer(c.app.out, r.Answer())
	output.WarnOfFlaws(c.app.out, r)
	return nil
}

type historyTrafficCommand struct {
	app *app
}

func newHistoryTrafficCommand(app *app) *cobra.Command {
	c := &historyTrafficCommand{app: app}

	return &cobra.Command{
		Use:   "traffic ID",
		Short: "Print a recorded run's exchanges; with -o json, as HAR",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyTrafficCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	summary, err := findRun(bench, args[0])
	if err != nil {
		return err
	}

	opened, err := bench.Runs.Open(summary.ID)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(opened) // Otherwise each exchange would open the run again.

	out := c.app.out
	if out.IsJSON() {
		archive, err := traffic.HAR(opened.Traffic(), c.app.env.Version)
		if err != nil {
			return err
		}

		out.RawJSON(archive)
		return nil
	}

	for _, record := range opened.Traffic() {
		if err := record.WriteText(out.Print); err != nil {
			return err
		}
	}

	return nil
}

type historySuiteCommand struct {
	app *app
}

func newHistorySuiteCommand(app *app) *cobra.Command {
	c := &historySuiteCommand{app: app}

	return &cobra.Command{
		Use:   "suite ID",
		Short: "Print a suite that repeats a conversation up to a run, and expects what it got",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historySuiteCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	summary, err := findRun(bench, args[0])
	if err != nil {
		return err
	}

	suite, omissions, err := bench.SuiteFromRun(summary.ID)
	if err != nil {
		return err
	}
	if omissions != "" {
		c.app.out.Warn(omissions)
	}

	c.app.out.Print(suite.YAML())
	return nil
}
