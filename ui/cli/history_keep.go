package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

func (in *invocation) historyExportCommand() *cobra.Command {
	const summary = "Print runs as one file for `history import`; with no id, all that pass the filter"
	return in.filterCommand("export [ID...]", summary, cobra.ArbitraryArgs, func(ctx context.Context, bench *workbench.Workbench, ids []run.ID, typed []string) (err error) {
		if len(typed) > 0 {
			ids, err = runsNamed(bench, typed)
		}
		if err != nil {
			return err
		}
		return bench.History.Export(ctx, in.out, ids)
	})
}

func (in *invocation) historyImportCommand() *cobra.Command {
	return &cobra.Command{
		Use: "import FILE", Short: "Add the runs of an exported file, or of - for stdin", Args: cobra.ExactArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) (err error) {
				var done history.Imported
				if args[0] == "-" {
					done, err = bench.History.Import(ctx, in.Stdin)
				} else {
					done, err = bench.History.ImportFile(ctx, args[0])
				}

				if err != nil {
					return err
				}

				in.warn(done.String() + ".")
				return in.printRuns(bench, slices.Concat(done.Added, done.Known))
			})
		}),
	}
}

// changeCommand makes a command that changes each of some runs.
func (in *invocation) changeCommand(use, summary string, change func(*workbench.Workbench, []run.ID) error) *cobra.Command {
	return &cobra.Command{
		Use: use + " ID...", Short: summary, Args: cobra.MinimumNArgs(1),
		RunE: in.action(func(_ context.Context, args []string) error { return in.withRuns(args, change) }),
	}
}

func (in *invocation) historyPinCommand(use string, pin bool) *cobra.Command {
	summary := map[bool]string{true: "Keep runs whatever is pruned", false: "Let runs be pruned again"}[pin]
	return in.changeCommand(use, summary, func(bench *workbench.Workbench, ids []run.ID) (err error) {
		for _, id := range ids {
			err = errors.Join(err, bench.History.Pin(id, pin))
		}
		return err
	})
}

func (in *invocation) historyDeleteCommand() *cobra.Command {
	return in.changeCommand("delete", "Delete runs for good", func(bench *workbench.Workbench, ids []run.ID) error {
		if i := slices.IndexFunc(ids, bench.History.Pinned); i >= 0 {
			return fault.New(fault.Usage, "Run %s is pinned, so nothing was deleted", ids[i]).WithHint("Unpin it first.")
		}
		return bench.Runs.Delete(ids...)
	})
}

func (in *invocation) historyPruneCommand() *cobra.Command {
	var rule history.Retention
	var dry bool
	command := &cobra.Command{
		Use: "prune", Short: "Delete the old runs that are finished and not pinned", Args: cobra.NoArgs,
		RunE: in.action(func(context.Context, []string) error {
			if rule.Runs < 0 || rule == (history.Retention{}) {
				return fault.New(fault.Usage, "Say which runs to delete").WithHint("Give --older-than, or --keep with 1 or more.")
			}

			return in.withWorkbench(func(bench *workbench.Workbench) error {
				ids := bench.History.Expired(rule, time.Now())
				if err := in.printRuns(bench, ids); dry || err != nil {
					return err
				}

				count, err := bench.History.Clear(ids)
				in.warn("Deleted " + human.Count(count, "run") + ". `a2adesk history compact` gives their space back.")
				return err
			})
		}),
	}

	command.Flags().Func("older-than", "delete those that ended this `long` ago, such as 30d", func(text string) (err error) {
		rule.Age, err = history.ParseAge(text)
		return err
	})

	command.Flags().IntVar(&rule.Runs, "keep", 0, "delete all but this `many` of the newest")
	command.Flags().BoolVar(&dry, "dry-run", false, "only list them")
	return command
}

func (in *invocation) historyCompactCommand() *cobra.Command {
	return &cobra.Command{
		Use: "compact", Short: "Give the space of deleted runs back to the system, and print the store's size", Args: cobra.NoArgs,
		RunE: in.action(func(ctx context.Context, _ []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				before, _ := bench.Store.Size()
				if err := bench.Store.Compact(ctx); err != nil {
					return err
				}

				after, _ := bench.Store.Size()
				if in.json() {
					return printJSON(in, map[string]int64{"bytesBefore": before, "bytes": after}, true)
				}

				in.write("The store took " + human.Bytes(before) + ", and now takes " + human.Bytes(after) + ".\n")
				return nil
			})
		}),
	}
}
