package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/cli/output"
	"a2adesk/ui/jsonview"
)

type historyCompareCommand struct {
	app *app
}

func newHistoryCompareCommand(app *app) *cobra.Command {
	c := &historyCompareCommand{app: app}

	return &cobra.Command{
		Use:   "compare [ID] ID",
		Short: "Compare two runs' timing, input and result; with one id, that run and the one before",
		Args:  cobra.RangeArgs(1, 2),
		RunE:  app.workbenchAction(c.run),
	}
}

func (c *historyCompareCommand) run(_ context.Context, bench *workbench.Workbench, args []string) error {
	ids, err := findRunIDs(bench, args)
	if err != nil {
		return err
	}

	if len(ids) == 1 {
		summary, _ := bench.Runs.Get(ids[0])
		ids = []run.ID{bench.History.Previous(summary), summary.ID}
	}
	if ids[0] == 0 {
		return fault.New(fault.Usage, "No earlier run of that agent and skill completed, or ended as run %s did", ids[1]).
			WithHint("Give two ids to compare any runs.")
	}

	comparison, err := bench.History.Compare([2]run.ID(ids))
	if err != nil {
		return err
	}

	out := c.app.out
	if out.IsJSON() {
		return out.StreamJSON(comparison)
	}

	rows := [][]string{{"Run", ids[0].String(), ids[1].String(), ""}}
	for _, fact := range comparison.Facts {
		rows = append(rows, []string{fact.Name, fact.Values[0], fact.Values[1], fact.Change})
	}
	if err := out.ClippedTable(rows); err != nil {
		return err
	}

	printTextDiff(out, "Input", comparison.Input)
	printTextDiff(out, "Result", comparison.Result)

	return nil
}

func printTextDiff(out *output.Printer, title string, passages history.Passages) {
	if !passages.Differs() {
		out.Print("\n" + title + ": the same\n")
		return
	}

	out.Print("\n" + title + ":\n")
	for _, passage := range passages {
		if passage.Differs {
			printPrefixed(out, "- ", passage.Lines[0])
			printPrefixed(out, "+ ", passage.Lines[1])
		} else {
			printPrefixed(out, "  ", passage.Abridged())
		}
	}

	var marked []string
	for _, passage := range passages {
		marked = append(marked, changedWords(passage.Words)...)
	}

	if marked != nil {
		out.Print("\n" + title + ", word by word:\n")
		printPrefixed(out, "  ", marked)
	}
}

// changedWords marks a passage's changes as wdiff does, and shortens the long stretches between them.
func changedWords(all []history.Words) []string {
	const (
		kept     = 30
		minSaved = 10
	)

	var text strings.Builder
	for _, words := range all {
		letters := []rune(words.Text)

		switch {
		case words.Change == history.Removed:
			text.WriteString("[-" + words.Text + "-]")
		case words.Change == history.Added:
			text.WriteString("{+" + words.Text + "+}")
		case len(letters) > 2*kept+minSaved:
			text.WriteString(string(letters[:kept]) + "…" + string(letters[len(letters)-kept:]))
		default:
			text.WriteString(words.Text)
		}
	}

	if text.Len() == 0 {
		return nil
	}
	return strings.Split(text.String(), "\n")
}

func printPrefixed(out *output.Printer, prefix string, lines []string) {
	for _, line := range lines {
		out.Print(prefix + human.Visible(line) + "\n")
	}
}

type historyLatencyCommand struct {
	app    *app
	filter filterFlags
}

type latencyJSON struct {
	Agent     string  `json:"agent"`
	Skill     string  `json:"skill"`
	Completed int     `json:"completed"`
	Others    int     `json:"others"`
	Median    float64 `json:"medianMs"`
	P95       float64 `json:"p95Ms"`
	Slowest   float64 `json:"slowestMs"`
}

func newHistoryLatencyCommand(app *app) *cobra.Command {
	c := &historyLatencyCommand{app: app}
	command := &cobra.Command{
		Use:   "latency",
		Short: "Print how long each skill has taken",
		Args:  cobra.NoArgs,
		RunE:  app.workbenchAction(c.run),
	}
	c.filter.register(command.Flags())

	return command
}

func (c *historyLatencyCommand) run(_ context.Context, bench *workbench.Workbench, _ []string) error {
	ids, err := c.filter.selectRuns(bench)
	if err != nil {
		return err
	}

	latencies := bench.History.Latencies(ids)

	if c.app.out.IsJSON() {
		return c.app.out.JSON(latenciesJSON(latencies))
	}

	return c.app.out.ClippedTable(latencyRows(latencies))
}

func latenciesJSON(latencies []*history.Latency) []latencyJSON {
	listed := make([]latencyJSON, len(latencies))
	for i, latency := range latencies {
		listed[i] = latencyJSON{
			Agent:     latency.Agent,
			Skill:     latency.Skill,
			Completed: len(latency.Samples),
			Others:    latency.NotCompleted,
			Median:    jsonview.Milliseconds(latency.Median),
			P95:       jsonview.Milliseconds(latency.P95),
			Slowest:   jsonview.Milliseconds(latency.Slowest),
		}
	}

	return listed
}

func latencyRows(latencies []*history.Latency) [][]string {
	rows := [][]string{{"AGENT", "SKILL", "COMPLETED", "OTHERS", "MEDIAN", "P95", "SLOWEST"}}
	for _, latency := range latencies {
		rows = append(rows, []string{
			latency.Agent,
			latency.Skill,
			strconv.Itoa(len(latency.Samples)),
			strconv.Itoa(latency.NotCompleted),
			human.Duration(latency.Median),
			human.Duration(latency.P95),
			human.Duration(latency.Slowest),
		})
	}

	return rows
}
