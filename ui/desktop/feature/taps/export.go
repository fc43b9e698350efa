package taps

import (
	"context"
	"io"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// exportFormat is a way to write a trace.
type exportFormat struct {
	name      string
	extension string
	write     func(*trace.Trace) string
}

var exportFormats = []exportFormat{
	{name: "Mermaid", extension: ".mmd", write: trace.Mermaid},
	{name: "OTLP", extension: ".otlp.json", write: trace.OTLP},
}

// exportItems are for the trace that is on screen now, even if a newer one has taken its place when they are picked.
func (p *Page) exportItems() []kit.MenuItem {
	var shown *trace.Trace
	if p.HasTrace() {
		shown = p.trace.diagram.Trace
	}

	item := func(label string, action func()) kit.MenuItem {
		return kit.MenuItem{Label: label, Action: onlyIf(shown != nil, action)}
	}

	var items []kit.MenuItem
	for _, format := range exportFormats {
		items = append(items,
			item("Copy the trace as "+format.name, func() { p.copyTrace(shown, format) }),
			item("Export the trace as "+format.name+"…", func() { p.saveTrace(shown, format) }),
		)
	}

	return append(items,
		item("Send the trace to a collector…", func() { p.askForCollector(shown) }),
		item("Copy the trace id", func() { kit.Copy(string(shown.ExportedID())) }),
	)
}

// readForExport reads a trace again, with the findings of its runs. It runs in the background.
func readForExport(ctx context.Context, runs *run.Manager, shown *trace.Trace) (*trace.Trace, error) {
	found, err := trace.Find(runs, shown.Calls[0].Run.String())
	if err != nil {
		return nil, err
	}

	return found, found.AddRunFindings(ctx, runs)
}

func (p *Page) copyTrace(shown *trace.Trace, format exportFormat) {
	loop.Go(func(ctx context.Context) func() {
		found, err := readForExport(ctx, p.bench.Runs, shown)
		if err != nil {
			return func() { p.notices.showFailure(err) }
		}

		text := format.write(found)

		return func() {
			kit.Copy(text)
			p.host.ReportDone("Copied the trace as " + format.name)
		}
	})
}

func (p *Page) saveTrace(shown *trace.Trace, format exportFormat) {
	write := func(ctx context.Context, to io.Writer) error {
		found, err := readForExport(ctx, p.bench.Runs, shown)
		if err == nil {
			_, err = io.WriteString(to, format.write(found))
		}

		return err
	}

	name := "trace-" + shown.ID.Short() + format.extension
	kit.SaveFileFunc(name, write, func(path string) { p.host.ReportDone("Saved to " + path) })
}

// askForCollector offers the address that was used last on this page. It keeps no key.
func (p *Page) askForCollector(shown *trace.Trace) {
	const help = "It gets one span for each call, over OTLP/HTTP, with no secrets and none of your agents' credentials."

	address := kit.NewInput("Such as localhost:4318").Monospace()
	address.SetText(p.lastCollector)
	key := kit.NewInput("Such as Authorization: Bearer KEY").Monospace().Secret()

	// Closing the dialog gives up on a collector that does not answer.
	abandoned, abandon := context.WithCancel(context.Background())

	submit := func(done func(error, ...kit.View)) {
		header, err := traffic.ParseHeaders(key.Text())
		key.SetInvalid(err != nil)
		if err != nil { // Its message would quote the key.
			done(fault.New(fault.Usage, "Write the header as Name: value"))
			return
		}

		p.sendTrace(abandoned, shown, trace.Collector{URL: address.Text(), Header: header}, done)
	}

	fields := []kit.View{
		kit.NewText(help, theme.MutedBody),
		kit.Labelled("The collector's address", address),
		kit.Labelled("A header, if it needs one", key),
	}

	dialog := kit.FormDialog{Title: "Send to a collector", Verb: "Send", Width: 480, Fields: fields, Submit: submit}
	dialog.Show(address, key).OnClosed = abandon
}

func (p *Page) sendTrace(
	abandoned context.Context, shown *trace.Trace, to trace.Collector, done func(error, ...kit.View),
) {
	loop.Go(func(loopCtx context.Context) func() {
		ctx, cancel := context.WithCancel(abandoned)
		defer cancel()
		defer context.AfterFunc(loopCtx, cancel)()

		var receipt trace.Receipt
		found, err := readForExport(ctx, p.bench.Runs, shown)
		if err == nil {
			receipt, err = trace.Send(ctx, p.bench.Client, found, to)
		}

		return func() {
			done(err)
			if err == nil {
				p.lastCollector = to.URL
				p.host.ReportDone(joinParts("Sent "+human.Count(receipt.Spans, "span")+" to "+receipt.URL, receipt.Warning))
			}
		}
	})
}
