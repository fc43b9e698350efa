package cli

import (
	"context"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
)

func (in *invocation) historyCommand() *cobra.Command {
	return group("history", "Work with recorded runs",
		in.historyListCommand(), in.historyShowCommand(), in.historySearchCommand(), in.historyTrafficCommand(), in.historySuiteCommand(),
		in.historyCompareCommand(), in.historyLatencyCommand(), in.historyExportCommand(), in.historyImportCommand(),
		in.historyPinCommand("pin", true), in.historyPinCommand("unpin", false), in.historyDeleteCommand(), in.historyPruneCommand(), in.historyCompactCommand())
}

func runsNamed(bench *workbench.Workbench, typed []string) ([]run.ID, error) {
	ids := make([]run.ID, len(typed))
	for i, text := range typed {
		number, _ := strconv.ParseUint(strings.Trim(text, "#, "), 10, 64) // There is no run 0.
		if _, found := bench.Runs.Get(run.ID(number)); !found {
			return nil, fault.New(fault.Internal, "There is no run %q", text).WithHint("`a2adesk history list` shows the ids.")
		}
		ids[i] = run.ID(number)
	}
	return ids, nil
}

// withRuns opens the store for the length of some work on recorded runs.
func (in *invocation) withRuns(typed []string, work func(*workbench.Workbench, []run.ID) error) error {
	return in.withWorkbench(func(bench *workbench.Workbench) error {
		ids, err := runsNamed(bench, typed)
		if err != nil {
			return err
		}
		return work(bench, ids)
	})
}

func (in *invocation) withRun(id string, work func(*workbench.Workbench, run.Summary) error) error {
	return in.withRuns([]string{id}, func(bench *workbench.Workbench, ids []run.ID) error {
		summary, _ := bench.Runs.Get(ids[0])
		return work(bench, summary)
	})
}

// runCommand makes a command about one recorded run.
func (in *invocation) runCommand(use, summary string, work func(context.Context, *workbench.Workbench, run.Summary) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			return in.withRun(args[0], func(bench *workbench.Workbench, summary run.Summary) error { return work(ctx, bench, summary) })
		}),
	}
}

func (in *invocation) historyShowCommand() *cobra.Command {
	return in.runCommand("show ID", "Print a recorded run, one entry a line", func(ctx context.Context, bench *workbench.Workbench, summary run.Summary) error {
		setup, err := bench.Store.Setup(summary.ID)
		if err != nil {
			return err
		}

		printer := entryPrinter{in: in, decoder: setup.Target.Decoder()}
		err = run.Each(bench.Store, summary.ID, func(entry timeline.Entry) error {
			printer.print(entry)
			return ctx.Err()
		})

		if !in.json() {
			in.field("Task", summary.TaskID)
			in.field("Context", summary.ContextID)
			in.field("State", string(summary.State))
		}

		return err
	})
}

func (in *invocation) historySuiteCommand() *cobra.Command {
	const summary = "Print a suite that repeats a recorded run, and expects what it got"
	return in.runCommand("suite ID", summary, func(_ context.Context, bench *workbench.Workbench, summary run.Summary) error {
		made, leftOut, err := bench.CaseOf(summary.ID)
		if err != nil {
			return err
		}
		if leftOut != "" {
			in.warn(leftOut)
		}

		in.write(made.YAML())
		return nil
	})
}

func (in *invocation) historyTrafficCommand() *cobra.Command {
	const summary = "Print a recorded run's exchanges; with -o json, as HAR"
	return in.runCommand("traffic ID", summary, func(_ context.Context, bench *workbench.Workbench, summary run.Summary) error {
		r, err := bench.Runs.Open(summary.ID)
		if err != nil {
			return err
		}
		defer runtime.KeepAlive(r) // Its exchanges would otherwise each open it again.

		if in.json() {
			archive, err := traffic.HAR(r.Traffic(), in.Version)
			if err == nil {
				in.jsonLine(archive)
			}
			return err
		}

		for _, record := range r.Traffic() {
			if err := record.Write(in.write); err != nil {
				return err
			}
		}

		return nil
	})
}
