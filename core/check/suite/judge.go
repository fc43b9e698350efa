package suite

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

const (
	maxEvidenceLength = 300
	// maxQuotedLength limits a value or a text that a finding's message quotes.
	maxQuotedLength = 120
)

// judge compares one turn with what is expected of it.
type judge struct {
	expect   Expectation
	findings []finding.Finding
}

// checkEnd reports whether the task ended as expected. With neither a state nor an error, it may end in any of the
// usual states.
func (j *judge) checkEnd(snapshot run.Snapshot, usual ...protocol.State) bool {
	var message, evidence string
	switch {
	case j.expect.Error != "":
		message, evidence = describeWrongError(snapshot, j.expect.Error)
	case j.expect.State != "":
		message, evidence = describeWrongState(snapshot, j.expect.State)
	default:
		message, evidence = describeWrongState(snapshot, usual...)
	}

	if message != "" {
		j.failWithEvidence(ruleState.At("", message), evidence)
	}

	return message == ""
}

func describeWrongState(snapshot run.Snapshot, allowed ...protocol.State) (message, evidence string) {
	if err := snapshot.Fault; err != nil {
		return fmt.Sprintf("It should be %s, but: %s", allowed[0], err.Message), strings.Join(err.Details, " ")
	}
	if !slices.Contains(allowed, snapshot.State.Task()) {
		return fmt.Sprintf("It is %s, not %s", snapshot.State, allowed[0]), snapshot.Said.Line()
	}

	return "", ""
}

func describeWrongError(snapshot run.Snapshot, want string) (message, evidence string) {
	err := snapshot.Fault
	if err == nil {
		message = fmt.Sprintf("It is %s, and should have been refused with %s", snapshot.State, want)
		return message, snapshot.Said.Line()
	}

	if protocol.ErrorHasName(err.Code, want) || strconv.Itoa(err.WireCode) == want {
		return "", ""
	}

	return fmt.Sprintf("It got %s, not %s", err.Code, want), err.Message
}

func (j *judge) checkValues(data []*jsondoc.Value) {
	for _, expected := range j.expect.Values.Members() {
		pointer := expected.Key
		want := expected.Value
		got := lastValueAt(data, pointer)

		shownWant := shorten(maskedAt(pointer, want))
		shownGot := maskedAt(pointer, got)

		switch {
		case got == nil:
			message := fmt.Sprintf("The result has nothing at %s, where %s is expected", pointer, shownWant)
			j.failWithEvidence(ruleValue.At(pointer, message), fmt.Sprint(data))
		case !jsondoc.Equal(got, want):
			message := fmt.Sprintf("%s is %s, not %s", pointer, shorten(shownGot), shownWant)
			j.failWithEvidence(ruleValue.At(pointer, message), shownGot.String())
		}
	}
}

// lastValueAt returns the value at a pointer in the last document that has one there, or nil.
func lastValueAt(documents []*jsondoc.Value, pointer string) *jsondoc.Value {
	var last *jsondoc.Value
	for _, document := range documents {
		if value := document.At(pointer); value != nil {
			last = value
		}
	}

	return last
}

// maskedAt masks a value whose pointer ends with the name of a credential. The session masks all other secrets.
func maskedAt(pointer string, value *jsondoc.Value) *jsondoc.Value {
	name := path.Base(pointer)
	return secret.Mask(nil).Value(jsondoc.NewObject(jsondoc.Pair(name, value))).Get(name)
}

func shorten(value *jsondoc.Value) string {
	return human.Line(value.String(), maxQuotedLength)
}

func (j *judge) checkText(text string) {
	for _, want := range j.expect.Text {
		if !strings.Contains(foldText(text), foldText(want)) {
			message := fmt.Sprintf("The result's text does not have %q", human.Line(want, maxQuotedLength))
			j.failWithEvidence(ruleText.At("", message), text)
		}
	}
}

// foldText removes differences of letter case and spacing.
func foldText(text string) string {
	words := strings.Fields(text)
	return strings.ToLower(strings.Join(words, " "))
}

func (j *judge) checkOutputSchema(r *run.Run) {
	if !j.expect.OutputSchema {
		return
	}

	if len(r.Setup.Outputs) == 0 {
		j.fail(ruleSchema, "The skill has no output schema to match")
	}

	for _, found := range r.Findings() {
		if strings.HasPrefix(found.Rule, "result-") {
			j.findings = append(j.findings, ruleSchema.At(found.Pointer, found.Message))
		}
	}
}

func (j *judge) checkTime(took time.Duration) {
	allowed := time.Duration(j.expect.Within)
	if allowed > 0 && took > allowed {
		j.fail(ruleTime, fmt.Sprintf("It took %s, and may take %s", human.Duration(took), j.expect.Within))
	}
}

func (j *judge) fail(rule finding.Rule, message string) {
	j.findings = append(j.findings, rule.At("", message))
}

func (j *judge) failWithEvidence(found finding.Finding, evidence string) {
	found.Evidence = human.Line(evidence, maxEvidenceLength)
	j.findings = append(j.findings, found)
}
