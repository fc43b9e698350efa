package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

type historyExportCommand struct {
	app    *app
	filter filterFlags
}

func newHistoryExportCommand(app *app) *cobra.Command {
	c := &historyExportCommand{app: app}
	command := &cobra.Command{
		Use:   "export [ID...]",
		Short: "Print runs as one file for `history import`; with no id, all that pass the filter",
		Args:  cobra.ArbitraryArgs,
		RunE:  app.workbenchAction(c.run),
	}
	c.filter.register(command.Flags())

	return command
}

func (c *historyExportCommand) run(ctx context.Context, bench *workbench.Workbench, args []string) error {
	ids, err := findRunIDs(bench, args)
	if len(args) == 0 {
		ids, err = c.filter.selectRuns(bench)
	}
	if err != nil {
		return err
	}

	return bench.History.Export(ctx, c.app.out.Stdout(), ids)
}

type historyImportCommand struct {
	app *app
}

func newHistoryImportCommand(app *app) *cobra.Command {
	c := &historyImportCommand{app: app}

	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add the runs of an exported file, or of - for stdin",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyImportCommand) run(ctx context.Context, bench *workbench.Workbench, args []string) error {
	var imported history.ImportResult
	var err error
	if path := args[0]; path == "-" {
		imported, err = bench.History.Import(ctx, c.app.env.Stdin)
	} else {
		imported, err = bench.History.ImportFile(ctx, path)
	}
	if err != nil {
		return err
	}

	c.app.out.Warn(imported.String() + ".")
	if warning := imported.Warning(); warning != nil {
		c.app.out.Warn("Warning: " + warning.Message + ". " + warning.Hint)
	}

	return printRuns(c.app.out, bench, slices.Concat(imported.Added, imported.Existing))
}
