package output

import (
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
)

// RunOptions say how to print a run.
type RunOptions struct {
	Agent workbench.Agent
	// AgentFlags are the flags that reach the same agent, for the commands that are suggested.
	AgentFlags string
	// Recorded is set if the run is kept in the history.
	Recorded bool
	// Stream prints each event as it arrives.
	Stream bool
	// Delivery is how the events arrive, which decides whether an artifact can be printed as it comes.
	Delivery run.Delivery
	// BareTask prints a task's JSON without the wrapper that names its kind.
	BareTask bool
}

// RunPrinter prints a run: each event as it arrives if it streams, and the outcome at the end.
type RunPrinter struct {
	out     *Printer
	options RunOptions

	// mu guards finished, and makes Finish wait for Receive: a webhook may be called after the turn is over.
	mu       sync.Mutex
	finished bool

	stream   streamPrinter
	holdback holdback
}

// NewRunPrinter returns a printer for one run.
func NewRunPrinter(out *Printer, options RunOptions) *RunPrinter {
	options.Stream = options.Stream && !out.IsAnswer() // Only the end shows what the answer is.

	p := &RunPrinter{out: out, options: options, stream: streamPrinter{out: out}}
	p.holdback.active = options.Delivery == run.Push
	return p
}

// Receive is the run's listener.
func (p *RunPrinter) Receive(all []timeline.News) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.finished {
		return
	}

	for i := range all {
		news := &all[i]

		switch event := news.Event; {
		case event.Kind == protocol.ErrorEvent:
			p.reportGap(event.Fault)
		case event.Kind == protocol.Unreadable || !p.options.Stream:
			// Finish reports these.
		case news.IsExcerpt || !p.holdback.hold(news):
			p.print(news)
		}
	}

	_ = p.out.Flush() // The last Flush reports the error.
}

func (p *RunPrinter) reportGap(gap *fault.Fault) {
	p.stream.closeText()
	p.out.Warn("Gap: " + gap.Message)

	if p.options.Stream && p.options.Delivery == run.Stream && !p.holdback.active {
		p.holdback.active = true
		p.out.Warn("The rest of the artifacts will be printed at the end, once they can be checked against the task.")
	}
}

func (p *RunPrinter) print(news *timeline.News) {
	switch {
	case !p.out.IsJSON():
		p.stream.print(news)
	case !news.IsExcerpt:
		p.out.RawJSON(news.Event.JSON())
	}
}
