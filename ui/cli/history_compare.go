package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
)

func (in *invocation) historyCompareCommand() *cobra.Command {
	return &cobra.Command{
		Use: "compare ID ID", Short: "Compare two runs' timing, input and result", Args: cobra.ExactArgs(2),
		RunE: in.action(func(_ context.Context, args []string) error {
			return in.withRuns(args, func(bench *workbench.Workbench, ids []run.ID) error {
				c, err := bench.History.Compare([2]run.ID(ids))
				if err != nil {
					return err
				}
				if in.json() {
					return printJSON(in, c, true)
				}

				rows := [][]string{{"Run", ids[0].String(), ids[1].String(), ""}}
				for _, fact := range c.Facts {
					rows = append(rows, []string{fact.Name, fact.Values[0], fact.Values[1], fact.Change})
				}

				err = in.table(rows)
				in.printPassages("Input", c.Input)
				in.printPassages("Result", c.Result)
				return err
			})
		}),
	}
}

func (in *invocation) printPassages(title string, passages history.Passages) {
	if !passages.Differs() {
		in.write("\n" + title + ": the same\n")
		return
	}

	in.write("\n" + title + ":\n")
	lines := func(mark string, lines []string) {
		for _, line := range lines {
			in.write(mark + human.Visible(line) + "\n")
		}
	}

	for _, passage := range passages {
		if passage.Differs {
			lines("- ", passage.Lines[0])
			lines("+ ", passage.Lines[1])
		} else {
			lines("  ", passage.Brief())
		}
	}
}

type skillLatency struct {
	Agent     string  `json:"agent"`
	Skill     string  `json:"skill"`
	Completed int     `json:"completed"`
	Others    int     `json:"others"`
	Median    float64 `json:"medianMs"`
	P95       float64 `json:"p95Ms"`
	Slowest   float64 `json:"slowestMs"`
}

func (in *invocation) historyLatencyCommand() *cobra.Command {
	return in.filterCommand("latency", "Print how long each skill has taken", cobra.NoArgs, func(_ context.Context, bench *workbench.Workbench, ids []run.ID, _ []string) error {
		listed := []skillLatency{}
		rows := [][]string{{"AGENT", "SKILL", "COMPLETED", "OTHERS", "MEDIAN", "P95", "SLOWEST"}}
		for _, l := range bench.History.Latencies(ids) {
			listed = append(listed, skillLatency{l.Agent, l.Skill, len(l.Samples), l.Others, milliseconds(l.Median), milliseconds(l.P95), milliseconds(l.Slowest)})
			rows = append(rows, []string{l.Agent, l.Skill, fmt.Sprint(len(l.Samples)), fmt.Sprint(l.Others), human.Duration(l.Median), human.Duration(l.P95), human.Duration(l.Slowest)})
		}

		if in.json() {
			return printJSON(in, listed, true)
		}

		return in.table(rows)
	})
}
