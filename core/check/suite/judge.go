package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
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
	observed
	// usualStates are those in which the task may end if neither a state nor an error is expected.
	usualStates []protocol.State
	failures    []failure
}

// failure is a finding with the expectation that it is of.
type failure struct {
	finding.Finding
	// key is a pointer from the turn.
	key string
}

func (j *judge) fail(key string, found finding.Finding, evidence string) {
	found.Evidence = human.Line(evidence, maxEvidenceLength)
	j.failures = append(j.failures, failure{Finding: found, key: key})
}

// checkEnd reports whether the task ended as expected.
func (j *judge) checkEnd(c *criteria) bool {
	key := c.pointer + "/state"

	var message, evidence string
	switch {
	case c.errorName != "":
		key = c.pointer + "/error"
		message, evidence = describeWrongError(j.snapshot, c.errorName)
	case c.state != "":
		message, evidence = describeWrongState(j.snapshot, c.state)
	default:
		message, evidence = describeWrongState(j.snapshot, j.usualStates...)
	}

	if message != "" {
		j.fail(key, ruleState.At("", message), evidence)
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

func (j *judge) checkResult(c *criteria) {
	j.checkValues(c)
	j.checkRanges(c)
	j.checkText(c)
	j.checkAbsence(c)
	j.checkSchema(c)
	j.checkOutputSchema(c)
	j.checkFiles(c)
	j.checkTools(c)
	j.checkTokens(c)
}

// checkAlternatives fails if none of them holds. It says what is first wrong with each.
func (j *judge) checkAlternatives(alternatives []criteria, includesEnd bool) {
	var reasons []string
	var evidence string

	for i := range alternatives {
		alone := judge{observed: j.observed, usualStates: j.usualStates}
		if !includesEnd || alone.checkEnd(&alternatives[i]) {
			alone.checkResult(&alternatives[i])
		}
		if alone.failures == nil {
			return
		}

		reasons = append(reasons, alone.failures[0].Message)
		evidence = cmp.Or(evidence, alone.failures[0].Evidence)
	}

	if reasons != nil {
		j.fail("/expect/anyOf", ruleAnyOf.At("", "No alternative holds: "+strings.Join(reasons, ". ")), evidence)
	}
}

func (j *judge) checkTime(took time.Duration, allowed yamldoc.Span) {
	if allowed > 0 && took > time.Duration(allowed) {
		message := fmt.Sprintf("It took %s, and may take %s", human.Duration(took), allowed)
		j.fail("/expect/within", ruleTime.At("", message), "")
	}
}
