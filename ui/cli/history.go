package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/fault"
	"a2adesk/core/human"
	"a2adesk/core/jsondoc"
	"a2adesk/core/protocol"
	"a2adesk/core/run"
	"a2adesk/core/timeline"
	"a2adesk/core/workbench"
)

type listedRun struct {
	ID        string         `json:"id"`
	Agent     string         `json:"agent"`
	State     timeline.State `json:"state"`
	Events    int            `json:"events"`
	Skill     string         `json:"skill,omitempty"`
	Title     string         `json:"title"`
	Started   time.Time      `json:"started"`
	TaskID    string         `json:"taskId,omitempty"`
	ContextID string         `json:"contextId,omitempty"`
}

func (in *invocation) historyListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the recorded runs, newest first", Args: cobra.NoArgs,
		RunE: in.action(func(context.Context, []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				runs, _ := bench.Runs.List(math.MaxInt, nil)
				if in.json() {
					listed := make([]listedRun, len(runs))
					for i, r := range runs {
						listed[i] = listedRun{r.ID.String(), r.Agent, r.State, r.Events, r.Skill, r.Title, r.Started, r.TaskID, r.ContextID}
					}
					return printJSON(in, listed, true)
				}
				table := tabwriter.NewWriter(in.out, 0, 0, 2, ' ', 0)
				_, _ = fmt.Fprintln(table, "ID\tSTARTED\tAGENT\tSTATE\tEVENTS\tMESSAGE")
				for _, r := range runs {
					_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\n",
						r.ID, r.Started.Local().Format(time.DateTime), human.Line(r.Agent, 30), r.State, r.Events, human.Line(r.Title, 60))
				}
				return table.Flush()
			})
		}),
	}
}

func (in *invocation) historyShowCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Print a recorded run, one entry a line", Args: cobra.ExactArgs(1),
		RunE: in.action(func(ctx context.Context, args []string) error {
			return in.withWorkbench(func(bench *workbench.Workbench) error {
				runs, _ := bench.Runs.List(1, func(r *run.Summary) bool { return r.ID.String() == args[0] })
				if len(runs) == 0 {
					return fault.New(fault.Internal, "There is no run %q", args[0]).WithHint("`a2adesk history list` shows the ids.")
				}
				printer := entryPrinter{in: in}
				err := run.Each(bench.Store, runs[0].ID, func(entry timeline.Entry) error {
					printer.print(entry)
					return ctx.Err()
				})
				if !in.json() {
					in.field("Task", runs[0].TaskID)
					in.field("Context", runs[0].ContextID)
					in.field("State", string(runs[0].State))
				}
				return err
			})
		}),
	}
}

type entryPrinter struct {
	in      *invocation
	index   int
	decoder protocol.Decoder
	line    []byte
}

func (p *entryPrinter) print(entry timeline.Entry) {
	event := timeline.Decode(&p.decoder, entry)
	if p.in.json() {
		p.printJSON(entry, &event)
	} else if entry.Kind != timeline.Closed || event.Fault != nil {
		row := timeline.NewRow(p.index, entry, event, nil)
		if event.Kind == protocol.ArtifactEvent { // A row would join the chunks; here each shows its own content.
			row.Summary = human.Line(row.Results[0].Title, 60) + ": " + timeline.Summarise(row.Results[0].Parts)
		}
		kind := cmp.Or(string(row.State), row.Kind.String())
		p.in.write(strings.TrimRight(fmt.Sprintf("%8s  %-14s  %s", human.Duration(entry.At), kind, row.Summary), " ") + "\n")
	}
	p.index++
}

// printJSON gives the raw bytes as a string, which is the record, and the event in its 1.0 shape.
func (p *entryPrinter) printJSON(entry timeline.Entry, event *protocol.Event) {
	line := strconv.AppendInt(append(p.line[:0], `{"index":`...), int64(p.index), 10)
	line = strconv.AppendFloat(append(line, `,"offsetMs":`...), float64(entry.At.Microseconds())/1000, 'f', -1, 64)
	line = jsondoc.AppendString(append(line, `,"kind":`...), entry.Kind.String())
	line = jsondoc.AppendString(append(line, `,"operation":`...), entry.Operation.String())
	switch {
	case event.Fault != nil:
		line = append(append(line, `,"error":`...), timeline.Closing(event.Fault)...)
	case event.Kind != protocol.Unreadable:
		line = event.AppendJSON(append(line, `,"event":`...))
	}
	if entry.Kind != timeline.Closed {
		line = jsondoc.AppendString(append(line, `,"raw":`...), entry.Raw)
	}
	line = append(line, '}')
	p.line = line
	p.in.jsonLine(string(p.line))
}
