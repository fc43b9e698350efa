package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/trace"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

// The formats that a trace has besides text and JSON.
const (
	mermaidFormat = "mermaid"
	otlpFormat    = "otlp"
)

type historyTracesCommand struct {
	app   *app
	limit uint
}

func newHistoryTracesCommand(app *app) *cobra.Command {
	c := &historyTracesCommand{app: app}
	command := &cobra.Command{
		Use:   "traces",
		Short: "List the traces of tapped agents and of teams, the latest first",
		Args:  cobra.NoArgs,
		RunE:  app.workbenchAction(c.run),
	}
	command.Flags().UintVarP(&c.limit, "limit", "n", 0, "list only this `number` of them")

	return command
}

func (c *historyTracesCommand) run(_ context.Context, bench *workbench.Workbench, _ []string) error {
	traces, err := trace.ListAll(bench.Runs, trace.Filter{Limit: int(c.limit)})
	if err != nil {
		return err
	}

	return output.PrintTraces(c.app.out, traces)
}

type historyTraceCommand struct {
	app       *app
	collector string
	headers   []string
}

type receiptJSON struct {
	Collector string   `json:"collector"`
	TraceID   trace.ID `json:"traceId"`
	Spans     int      `json:"spans"`
	Warning   string   `json:"warning,omitempty"`
}

func newHistoryTraceCommand(app *app) *cobra.Command {
	c := &historyTraceCommand{app: app}
	command := &cobra.Command{
		Use:   "trace ID",
		Short: "Print who called whom in a trace, or send it to a collector; a run's id stands for its trace",
		Args:  cobra.ExactArgs(1),
		RunE:  app.workbenchAction(c.run),

		Annotations: map[string]string{extraFormatsKey: mermaidFormat + " " + otlpFormat},
	}

	flags := command.Flags()
	flags.StringVar(&c.collector, "collector", "", "send it to the OTLP/HTTP collector at this `URL`")
	flags.StringArrayVar(&c.headers, "collector-header", nil, "a header for the collector, as `NAME:VALUE`")

	return command
}

func (c *historyTraceCommand) run(ctx context.Context, bench *workbench.Workbench, args []string) error {
	out := c.app.out
	if c.collector == "" && len(c.headers) > 0 {
		return fault.New(fault.Usage, "--collector-header needs --collector")
	}
	if c.collector != "" && out.Format == mermaidFormat {
		return fault.New(fault.Usage, "A collector takes OTLP, not Mermaid")
	}

	found, err := trace.Find(bench.Runs, args[0])
	if err != nil {
		return err
	}
	if err := found.AddRunFindings(ctx, bench.Runs); err != nil {
		return err
	}

	switch {
	case c.collector != "":
		return c.send(ctx, found)
	case out.Format == mermaidFormat:
		out.Print(trace.Mermaid(found))
	case out.Format == otlpFormat:
		out.RawJSON(trace.OTLP(found))
	default:
		return output.PrintTrace(out, found)
	}

	return nil
}

func (c *historyTraceCommand) send(ctx context.Context, found *trace.Trace) error {
	header, err := traffic.ParseHeaders(strings.Join(c.headers, "\n"))
	if err != nil { // Its message would quote the key.
		return fault.New(fault.Usage, "--collector-header takes NAME:VALUE").
			WithHint(`Write it like "Authorization: Bearer KEY".`)
	}

	receipt, err := trace.Send(ctx, c.app.client, found, trace.Collector{URL: c.collector, Header: header})
	if err != nil {
		return err
	}

	out := c.app.out
	if out.IsJSON() {
		return out.JSON(receiptJSON{
			Collector: receipt.URL,
			TraceID:   found.ExportedID(),
			Spans:     receipt.Spans,
			Warning:   receipt.Warning,
		})
	}

	if receipt.Warning != "" {
		out.Warn("The collector warns: " + receipt.Warning)
	}

	spans := human.Count(receipt.Spans, "span")
	out.Print(fmt.Sprintf("Sent %s of trace %s to %s\n", spans, found.ExportedID(), receipt.URL))

	return nil
}
