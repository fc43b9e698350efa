package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/run/timeline"
)

// Writes to stdout are buffered, and Run reports the error, if any, when it flushes them.

func (in *invocation) write(text string) { _, _ = in.out.WriteString(text) }

// field prints "Label: value" on one line, unless the value is empty.
func (in *invocation) field(label, value string) {
	if value != "" {
		in.write(label)
		in.write(": ")
		in.write(human.Line(value, len(value)))
		in.write("\n")
	}
}

// block prints a label, then content of any number of lines, then a blank line.
func (in *invocation) block(label, content string) {
	in.write(label + ":\n")
	in.write(human.Visible(strings.TrimSuffix(content, "\n")))
	in.write("\n\n")
}

func (in *invocation) jsonLine(json string) {
	in.write(jsondoc.Printable(json))
	in.write("\n")
}

// table prints rows in columns, each cell on one line.
func (in *invocation) table(rows [][]string) error {
	table := tabwriter.NewWriter(in.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = human.Line(cell, 60)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

// printJSON prints a record, on one line or laid out for reading.
func printJSON[T any](in *invocation, record T, indented bool) error {
	data, err := kv.Marshal(record)
	if err != nil {
		return err
	}

	if indented {
		in.jsonLine(jsondoc.Indent(string(data)))
	} else {
		in.jsonLine(string(data))
	}

	return nil
}

func (in *invocation) warn(text string) {
	_ = in.out.Flush() // Keeps the two streams in order on a terminal.
	in.note(human.Line(text, 4000) + "\n")
}

// note writes text that is safe for a terminal to stderr.
func (in *invocation) note(text string) {
	in.stderr.Lock()
	defer in.stderr.Unlock()
	_, _ = io.WriteString(in.Stderr, text)
}

func (in *invocation) warnOf(f finding.Finding) {
	in.warn(strings.TrimSuffix(fmt.Sprintf("Finding: %s %s: %s at %s", f.Severity, f.Rule, f.Message, f.Pointer), " at "))
}

var exitCodes = map[fault.Code]int{fault.Usage: 2, fault.CardNotFound: 3, fault.Unreachable: 3, fault.SignInNeeded: 4, fault.SignInFailed: 4, fault.OriginNotAllowed: 4, fault.Timeout: 5}

// report prints a fault, if there is one, and returns the exit code.
func (in *invocation) report(f *fault.Fault) int {
	if f == nil {
		return 0
	}
	if hint := signInHint(f); hint != "" {
		f = new(*f).WithHint(strings.TrimSpace(f.Hint + " " + hint))
	}

	in.warn("Error: " + f.Message)
	for _, detail := range f.Details {
		in.warn("  " + detail)
	}

	if f.Hint != "" {
		in.warn(f.Hint)
	}
	if in.json() {
		in.jsonLine(in.errorReport.With("error", jsondoc.MustParse(timeline.Note(f))).String())
	}

	return max(exitCodes[f.Code], 1)
}
