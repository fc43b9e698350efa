package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

// historyPinCommand is both `history pin` and `history unpin`.
type historyPinCommand struct {
	pinned bool
}

func newHistoryPinCommand(app *app) *cobra.Command {
	c := &historyPinCommand{pinned: true}

	return &cobra.Command{
		Use:   "pin ID...",
		Short: "Keep runs whatever is pruned",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func newHistoryUnpinCommand(app *app) *cobra.Command {
	c := &historyPinCommand{pinned: false}

	return &cobra.Command{
		Use:   "unpin ID...",
		Short: "Let runs be pruned again",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyPinCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	ids, err := findRunIDs(bench, args)
	if err != nil {
		return err
	}

	var errs []error
	for _, id := range ids {
		errs = append(errs, bench.History.Pin(id, c.pinned))
	}

	return errors.Join(errs...)
}

func newHistoryDeleteCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "delete ID...",
		Short: "Delete runs for good",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.workbenchAction(runHistoryDelete),
	}
}

func runHistoryDelete(_ context.Context, bench *workbench.Workbench, args []string) error {
	ids, err := findRunIDs(bench, args)
	if err != nil {
		return err
	}

	return bench.History.Delete(ids)
}

type historyPruneCommand struct {
	app       *app
	retention history.Retention
	dryRun    bool
}

func newHistoryPruneCommand(app *app) *cobra.Command {
	c := &historyPruneCommand{app: app}
	command := &cobra.Command{
		Use:   "prune",
		Short: "Delete the old conversations that are finished and have no pinned run",
		Args:  cobra.NoArgs,
		RunE:  app.action(c.run),
	}

	flags := command.Flags()
	flags.Func("older-than", "delete those that ended this `long` ago, such as 30d", c.setAge)
	flags.IntVar(&c.retention.Runs, "keep", 0, "delete all but this `many` of the newest")
	flags.BoolVar(&c.dryRun, "dry-run", false, "only list them")

	return command
}

func (c *historyPruneCommand) setAge(text string) (err error) {
	c.retention.Age, err = history.ParseAge(text)
	return err
}

func (c *historyPruneCommand) run(context.Context, []string) error {
	if c.retention.Runs < 0 || c.retention == (history.Retention{}) {
		return fault.New(fault.Usage, "Say which runs to delete").
			WithHint("Give --older-than, or --keep with 1 or more.")
	}

	return c.app.withWorkbench(c.prune)
}

func (c *historyPruneCommand) prune(bench *workbench.Workbench) error {
	expired := bench.History.Expired(c.retention, time.Now())
	if err := printRuns(c.app.out, bench, expired); err != nil {
		return err
	}
	if c.dryRun {
		return nil
	}

	deleted, err := bench.History.DeleteAllowed(expired)
	c.app.out.Warn("Deleted " + human.Count(deleted, "run") + ". `a2adesk history compact` gives their space back.")

	return err
}

type historyCompactCommand struct {
	app *app
}

type compactionJSON struct {
	Bytes       int64 `json:"bytes"`
	BytesBefore int64 `json:"bytesBefore"`
}

func newHistoryCompactCommand(app *app) *cobra.Command {
	c := &historyCompactCommand{app: app}

	return &cobra.Command{
		Use:   "compact",
		Short: "Give the space of deleted runs back to the system, and print the store's size",
		Args:  cobra.NoArgs,
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyCompactCommand) run(ctx context.Context, bench *workbench.Workbench, _ []string) error {
	before, _ := bench.Store.Size()
	if err := bench.Store.Compact(ctx); err != nil {
		return err
	}
	after, _ := bench.Store.Size()

	out := c.app.out
	if out.IsJSON() {
		return out.JSON(compactionJSON{Bytes: after, BytesBefore: before})
	}

	out.Print("The store took " + human.Bytes(before) + ", and now takes " + human.Bytes(after) + ".\n")
	return nil
}
