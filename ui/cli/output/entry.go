package output

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/jsonview"
)

// EntryPrinter prints the entries of a recorded run, one a line.
type EntryPrinter struct {
	out     *Printer
	decoder *protocol.Decoder
	index   int
	// buffer is reused for each line of JSON.
	buffer []byte
}

// NewEntryPrinter returns a printer for a run whose frames the decoder reads.
func NewEntryPrinter(out *Printer, decoder *protocol.Decoder) *EntryPrinter {
	return &EntryPrinter{out: out, decoder: decoder}
}

// Print prints the run's next entry. It skips exchanges, which `history traffic` prints.
func (p *EntryPrinter) Print(entry timeline.Entry) {
	if entry.Kind == timeline.Exchanged {
		return
	}

	event := timeline.Decode(p.decoder, entry)
	hasRow := (entry.IsFrame() || event.Fault != nil || entry.Kind == timeline.Noted) && entry.Operation != protocol.CreatePush
	if p.out.IsJSON() {
		p.printJSON(entry, &event)
	} else if hasRow {
		p.printRow(entry, &event)
	}

	p.index++
}

func (p *EntryPrinter) printRow(entry timeline.Entry, event *protocol.Event) {
	row := timeline.NewRow(p.index, entry, *event, nil)

	// The timeline's row would join the chunks. Here each chunk shows its own content.
	if row.Kind == timeline.ArtifactRow {
		chunk := row.Main()
		row.Summary = human.Line(chunk.Title, 60) + ": " + answer.Summarise(chunk.Parts)
	}

	kind := cmp.Or(string(row.State), row.Kind.String())
	line := fmt.Sprintf("%8s  %-14s  %s", human.Duration(entry.At), kind, row.Summary)
	p.out.Print(strings.TrimRight(line, " ") + "\n")
}

// printJSON prints the event in its A2A 1.0 shape, and the frame exactly as it was recorded, as a string.
func (p *EntryPrinter) printJSON(entry timeline.Entry, event *protocol.Event) {
	line := p.buffer[:0]
	line = append(line, `{"index":`...)
	line = strconv.AppendInt(line, int64(p.index), 10)
	line = append(line, `,"offsetMs":`...)
	line = strconv.AppendFloat(line, jsonview.Milliseconds(entry.At), 'f', -1, 64)
	line = append(line, `,"kind":`...)
	line = jsondoc.AppendString(line, entry.Kind.String())
	line = append(line, `,"operation":`...)
	line = jsondoc.AppendString(line, entry.Operation.String())

	switch {
	case event.Fault != nil:
		line = append(line, `,"error":`...)
		line = append(line, timeline.EncodeRaw(event.Fault)...)
	case entry.Kind == timeline.Noted:
		line = append(line, `,"finding":`...)
		line = append(line, timeline.EncodeRaw(&event.Findings[0])...)
	case event.Kind != protocol.Unreadable:
		line = append(line, `,"event":`...)
		line = event.AppendJSON(line)
	}

	if entry.IsFrame() {
		line = append(line, `,"raw":`...)
		line = jsondoc.AppendString(line, entry.Raw)
	}
	line = append(line, '}')

	p.buffer = line
	p.out.RawJSON(string(line))
}
