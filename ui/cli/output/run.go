package output

import (
	"cmp"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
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

	// inBlock is set while more chunks of the artifact blockArtifactID may be added to its text block.
	inBlock         bool
	blockArtifactID string

	holdback holdback
}

// NewRunPrinter returns a printer for one run.
func NewRunPrinter(out *Printer, options RunOptions) *RunPrinter {
	p := &RunPrinter{out: out, options: options}
	p.holdback.active = options.Delivery == run.Push
	return p
}

// Receive is the run's listener.
func (p *RunPrinter) Receive(events []*protocol.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.finished {
		return
	}

	for _, event := range events {
		switch {
		case event.Kind == protocol.ErrorEvent:
			p.reportGap(event.Fault)
		case event.Kind == protocol.Unreadable || !p.options.Stream:
			// Finish reports these.
		case !p.holdback.hold(event):
			p.print(event)
		}
	}

	_ = p.out.Flush() // The last Flush reports the error.
}

func (p *RunPrinter) reportGap(gap *fault.Fault) {
	p.closeBlock()
	p.out.Warn("Gap: " + gap.Message)

	if p.options.Stream && p.options.Delivery == run.Stream && !p.holdback.active {
		p.holdback.active = true
		p.out.Warn("The rest of the artifacts will be printed at the end, once they can be checked against the task.")
	}
}

func (p *RunPrinter) print(event *protocol.Event) {
	if !p.out.IsJSON() {
		p.printEvent(event)
		return
	}

	p.out.RawJSON(event.JSON())
}

func (p *RunPrinter) printEvent(event *protocol.Event) {
	if event.Kind == protocol.ArtifactEvent {
		p.printChunk(event)
		return
	}

	p.closeBlock()
	if event.Kind == protocol.MessageEvent {
		printParts(p.out, "Message", event.Message.Parts)
		return
	}

	if event.Kind == protocol.TaskEvent {
		p.out.Field("Task", event.TaskID)
	}
	p.out.Field("Status", string(event.Status.State))
	printContent(p.out, event)
}

// printChunk joins the text of appended chunks in one block.
func (p *RunPrinter) printChunk(event *protocol.Event) {
	artifact := &event.Artifacts[0]

	continuesBlock := event.Append && p.inBlock && p.blockArtifactID == artifact.ID
	if !continuesBlock {
		p.closeBlock()
		p.out.Field("Artifact", cmp.Or(artifact.Name, artifact.ID))
	}

	for i, part := range artifact.Parts {
		if part.Kind != protocol.TextPart {
			p.closeBlock()
			printParts(p.out, artifactText, artifact.Parts[i:i+1])
			continue
		}

		if !p.inBlock {
			p.openBlock(artifact.ID)
		}
		p.out.Print(human.Visible(part.Content))
	}
}

func (p *RunPrinter) openBlock(artifactID string) {
	p.inBlock = true
	p.blockArtifactID = artifactID
	p.out.Print(artifactText + ":\n")
}

func (p *RunPrinter) closeBlock() {
	if p.inBlock {
		p.inBlock = false
		p.out.Print("\n\n")
	}
}
