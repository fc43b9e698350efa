package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

type entryPrinter struct {
	in      *invocation
	index   int
	decoder *protocol.Decoder
	line    []byte
}

func (p *entryPrinter) print(entry timeline.Entry) {
	if entry.Kind == timeline.Exchanged { // `history traffic` has those.
		return
	}

	event := timeline.Decode(p.decoder, entry)
	if p.in.json() {
		p.printJSON(entry, &event)
	} else if (entry.IsFrame() || event.Fault != nil) && entry.Operation != protocol.CreatePush {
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
		line = append(append(line, `,"error":`...), timeline.Note(event.Fault)...)
	case event.Kind != protocol.Unreadable:
		line = event.AppendJSON(append(line, `,"event":`...))
	}

	if entry.IsFrame() {
		line = jsondoc.AppendString(append(line, `,"raw":`...), entry.Raw)
	}

	line = append(line, '}')
	p.line = line
	p.in.jsonLine(string(p.line))
}
