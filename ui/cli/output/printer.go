// Package output prints the command line's results to stdout, as text or JSON, and its warnings and errors to stderr.
package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/stash"
)

// The formats that every command supports.
const (
	Text = "text"
	JSON = "json"
)

// Answer is the format of the commands that can print a task's answer and nothing else.
const Answer = "answer"

const (
	bufferSize       = 64 << 10
	maxWarningLength = 4000
	maxCellLength    = 60
)

// Printer writes a command's output. Stdout is buffered, and a failed write is reported by every later Flush.
// Only Note and WarnAsync are safe for concurrent use.
type Printer struct {
	// Format is the value of --output.
	Format string

	stdout *bufio.Writer

	stderrMu sync.Mutex
	stderr   io.Writer

	// errorFields is what the JSON of a failure holds besides the error.
	errorFields   *jsondoc.Value
	omitErrorJSON bool

	// stashed holds the large values of a record, which marshalling would copy several times.
	stashed stash.Stash
}

// NewPrinter returns a printer whose format is text.
func NewPrinter(stdout, stderr io.Writer) *Printer {
	return &Printer{
		Format: Text,
		stdout: bufio.NewWriterSize(stdout, bufferSize),
		stderr: stderr,
	}
}

// IsJSON reports whether the format is JSON.
func (p *Printer) IsJSON() bool { return p.Format == JSON }

// IsAnswer reports whether the format is the answer alone.
func (p *Printer) IsAnswer() bool { return p.Format == Answer }

// Stdout returns the buffered stdout.
func (p *Printer) Stdout() io.Writer { return p.stdout }

// Flush writes out what is buffered.
func (p *Printer) Flush() error { return p.stdout.Flush() }

// Print prints text as it is.
func (p *Printer) Print(text string) {
	_, _ = p.stdout.WriteString(text) // Flush reports the error.
}

// Field prints "Label: value" on one line, unless the value is empty.
func (p *Printer) Field(label, value string) {
	if value == "" {
		return
	}

	p.Print(label)
	p.Print(": ")
	p.Print(human.Line(value, len(value)))
	p.Print("\n")
}

// Block prints a label, then content of any number of lines, then a blank line.
func (p *Printer) Block(label, content string) {
	p.Print(label + ":\n")
	p.Print(human.Visible(strings.TrimSuffix(content, "\n")))
	p.Print("\n\n")
}

// Table prints rows in columns. The cells must already be safe for a terminal.
func (p *Printer) Table(rows [][]string) error {
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}

	return table.Flush()
}

// ClippedTable prints rows in columns, after cutting each cell in place to one short line.
func (p *Printer) ClippedTable(rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = human.Line(cell, maxCellLength)
		}
	}

	return p.Table(rows)
}

// RawJSON prints JSON text and a newline.
func (p *Printer) RawJSON(text string) {
	if p.stashed.IsEmpty() {
		p.Print(jsondoc.EscapeControls(text))
	} else {
		for piece := range p.stashed.Pieces(text) {
			p.Print(jsondoc.EscapeControls(piece))
		}
	}
	p.Print("\n")
}

// IndentedJSON prints JSON text laid out for reading, and a newline.
func (p *Printer) IndentedJSON(text string) {
	p.printLayout(text, jsondoc.EscapeControls)
	p.Print("\n")
}

// DataBlock is Block for JSON text, which it lays out for reading.
func (p *Printer) DataBlock(label, text string) {
	p.Print(label + ":\n")
	p.printLayout(text, human.Visible)
	p.Print("\n\n")
}

// printLayout never holds all that it prints, which may be three times the size of the text.
func (p *Printer) printLayout(text string, makeSafe func(string) string) {
	var batch []byte
	for piece := range jsondoc.LayOut(text).Pieces {
		if len(batch)+len(piece) <= bufferSize {
			batch = append(batch, piece...)
			continue
		}

		p.Print(makeSafe(string(batch)))
		p.Print(makeSafe(piece))
		batch = batch[:0]
	}

	p.Print(makeSafe(string(batch)))
}

// JSON prints a record as indented JSON.
func (p *Printer) JSON(record any) error {
	data, err := kv.Marshal(record)
	if err != nil {
		return err
	}

	if p.stashed.IsEmpty() {
		p.IndentedJSON(frozen.String(data))
	} else {
		p.RawJSON(jsondoc.Indent(frozen.String(data))) // A layout could cut a placeholder in two.
	}
	return nil
}

// StreamJSON is JSON for a record of very many strings. It prints as it marshals.
func (p *Printer) StreamJSON(record any) error {
	options := []json.Options{
		jsontext.WithIndent("  "),
		jsontext.AllowInvalidUTF8(true),
		json.FormatNilSliceAsNull(true),
	}

	err := json.MarshalWrite(jsonWriter{p}, record, options...)
	p.Print("\n")
	return err
}

// jsonWriter prints pieces of JSON that end between tokens.
type jsonWriter struct{ printer *Printer }

func (w jsonWriter) Write(piece []byte) (int, error) {
	w.printer.Print(jsondoc.EscapeControls(string(piece)))
	return len(piece), nil
}

// JSONLine prints a record as JSON on one line.
func (p *Printer) JSONLine(record any) error {
	data, err := kv.Marshal(record)
	if err != nil {
		return err
	}

	p.RawJSON(frozen.String(data))
	return nil
}

// Note writes text to stderr as it is. The text must already be safe for a terminal.
func (p *Printer) Note(text string) {
	p.stderrMu.Lock()
	defer p.stderrMu.Unlock()

	_, _ = io.WriteString(p.stderr, text)
}

// Warn prints one line to stderr. It flushes stdout first, which keeps the two streams in order on a terminal.
func (p *Printer) Warn(text string) {
	_ = p.Flush() // The last Flush reports the error.
	p.WarnAsync(text)
}

// WarnAsync is Warn for any goroutine. It leaves stdout alone.
func (p *Printer) WarnAsync(text string) {
	p.Note(human.Line(text, maxWarningLength) + "\n")
}

func (p *Printer) warnOfFinding(f finding.Finding) {
	text := fmt.Sprintf("Finding: %s %s: %s", f.Severity, f.Rule, f.Message)
	if f.Pointer != "" {
		text += " at " + f.Pointer
	}

	p.Warn(text)
}

// AttachToError adds a record's fields to the JSON that Error prints, so that a command that fails
// with partial results still prints a single document.
func (p *Printer) AttachToError(record any) error {
	data, err := kv.Marshal(record)
	if err != nil {
		return err
	}

	p.errorFields, _ = jsondoc.Parse(frozen.String(data)) // The error is printed even without them.
	return nil
}

// OmitErrorJSON keeps Error off stdout, for a command that has already printed its JSON document.
func (p *Printer) OmitErrorJSON() {
	p.omitErrorJSON = true
}

// Error prints a fault to stderr and, if the format is JSON, to stdout as well.
func (p *Printer) Error(f *fault.Fault) {
	p.Warn("Error: " + f.Message)
	for _, detail := range f.Details {
		p.Warn("  " + detail)
	}
	if f.Hint != "" {
		p.Warn(f.Hint)
	}

	if p.IsJSON() && !p.omitErrorJSON {
		encoded := jsondoc.MustParse(timeline.EncodeRaw(f))
		p.RawJSON(p.errorFields.With("error", encoded).String())
	}
}
