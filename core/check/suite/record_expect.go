package suite

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// These limit what a recorded case expects.
const (
	maxExpectedValues      = 5
	maxExpectedValueLength = 80
	maxExpectedWords       = 6
	minAllowedTime         = 5 * time.Second
)

// These match the names and the values that will probably differ next time.
var (
	volatileName = regexp.MustCompile(`(?:^|[_-])(?i:id|at)$|[a-z](?:Id|ID|At)$|` +
		`(?i)uuid|time|date|nonce|token|reference|duration|elapsed|latency`)
	volatileValue = regexp.MustCompile(`\d{4}-\d\d-\d\d|[0-9a-fA-F-]{20}|\d{10}|` + secret.Masked)
)

// expectSameEnd expects the state or the protocol error that a run ended with, if that can be repeated.
func expectSameEnd(r *run.Run) (Expectation, error) {
	snapshot := r.Snapshot()
	state := snapshot.State.Task()

	endedByItself := state.IsTerminal() && state != protocol.Canceled
	if endedByItself || state.IsWaiting() {
		return Expectation{Outcome: Outcome{State: state}}, nil
	}

	err := snapshot.Fault
	isProtocolError := snapshot.State == timeline.Error && err.WireCode < 0
	if isProtocolError && !err.NeedsSignIn() {
		return Expectation{Outcome: Outcome{Error: string(err.Code)}}, nil
	}

	if r.Setup.Delivery == run.Async && err == nil && state != protocol.Canceled {
		return Expectation{}, nil
	}

	return Expectation{}, fault.New(fault.Usage, "A run that is %s has no outcome to expect again", snapshot.State)
}

// expectSameResult adds what the turn's last run produced, as far as that is likely to be the same next time.
func (r *recorder) expectSameResult(turn *Turn, last *run.Run) {
	e := &turn.Expect
	if turn.Answers == nil { // Otherwise the elapsed time includes the user's.
		allowed := (3 * last.Snapshot().Elapsed).Round(time.Second)
		e.Within = yamldoc.Span(max(allowed, minAllowedTime))
	}

	if e.State != protocol.Completed {
		return
	}

	e.OutputSchema = len(last.Setup.Outputs) > 0

	said := last.Answer()
	for _, call := range said.Tools {
		isListed := slices.ContainsFunc(e.Tools, func(t ExpectedTool) bool { return t.Name == call.Tool })
		if !isListed && call.Tool != "" && !secret.IsMasked(call.Tool) {
			e.Tools = append(e.Tools, ExpectedTool{Name: r.asPlainText(call.Tool)})
		}
	}

	output := outputOf(said)
	if len(output.data) > 0 {
		r.expectStableValues(e, "", "", output.data[len(output.data)-1])
	} else {
		r.expectStableText(e, output.text)
	}
}

// expectStableText expects the start of the text.
func (r *recorder) expectStableText(e *Expectation, text string) {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	words := strings.Fields(volatileValue.Split(firstLine, 2)[0])

	if i := slices.IndexFunc(words, r.varies); i >= 0 {
		words = words[:i]
	}
	if len(words) == 0 {
		return
	}

	e.Text = Texts{r.asPlainText(strings.Join(words[:min(len(words), maxExpectedWords)], " "))}
}

// asPlainText keeps an agent's text from naming a variable.
func (r *recorder) asPlainText(text string) string {
	if r.hasVariables {
		return variable.Escape(text)
	}

	return text
}

// expectStableValues walks a value in order, taking only the first item of each list.
func (r *recorder) expectStableValues(e *Expectation, pointer, name string, value *jsondoc.Value) {
	for key, member := range value.EachMember {
		r.expectStableValues(e, jsondoc.Child(pointer, key), key, member)
	}
	if first := value.Item(0); first != nil {
		r.expectStableValues(e, jsondoc.Item(pointer, 0), name, first)
	}

	isLeaf := value.Len() == 0
	if !isLeaf || e.Values.Len() == maxExpectedValues || !isStable(name, value.Text()) || r.varies(value.Text()) {
		return
	}

	if r.hasVariables {
		value = variable.EscapeValue(value)
	}

	e.Values.Value = e.Values.With(pointer, value)
}

// isStable reports whether a value is short, and likely to be the same next time.
func isStable(name, text string) bool {
	return len(text) <= maxExpectedValueLength && !volatileName.MatchString(name) && !volatileValue.MatchString(text)
}

// noteVarying notes the words that a message's variables stood for. An answer that repeats one will be another in
// another environment.
func (r *recorder) noteVarying(m sentMessage) {
	if !m.written.IsTemplate {
		return
	}

	written := wordsOfMessage(&m.written.Message)
	for _, word := range wordsOfMessage(m.sent) {
		if _, isWritten := slices.BinarySearch(written, word); !isWritten {
			r.varying[word] = true
		}
	}
}

func (r *recorder) varies(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return r.varying[word] })
}

func wordsOfMessage(m *protocol.Message) []string {
	words := wordsOf(m.Metadata)
	for _, part := range m.Parts {
		if part.Kind != protocol.FilePart {
			words = append(words, wordsOf(part.Content)...)
		}
	}

	slices.Sort(words)
	return slices.Compact(words)
}

func wordsOf(text string) []string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.FieldsFunc(strings.ToLower(text), isSeparator)
}
