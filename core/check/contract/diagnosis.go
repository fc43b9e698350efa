package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/schema"
)

// maxOtherCauses is how many further causes of one mistake its finding names.
const maxOtherCauses = 3

// diagnosis is one mistake in the agent, which is one finding.
type diagnosis struct {
	// failure has the smallest input that shows it.
	failure
	rule   finding.Rule
	family string
	// causes are those that later rows avoid. There are none if no working input could be compared with.
	causes []cause
	// isIntermittent is set if the input did not fail when it was sent again.
	isIntermittent bool
	// isUnshrunk is set if no more could be sent before the cause was found.
	isUnshrunk bool
}

// ruleFor weighs a failure. An agent may have good reasons, which no schema can state, to turn some values down.
func ruleFor(f failure, found cause, isOnlyAtLimit bool) finding.Rule {
	kind := f.symptom.kind

	switch {
	case f.symptom.fault == missingData:
		return ruleResultMissing
	case kind == completed:
		return ruleResultBreaks
	case kind == crashed:
		return ruleValidCrashes
	case kind == hung || kind == dropped:
		return ruleNoAnswer
	case found.has(madeUp) && !isOnlyAtLimit, found.relatesFields(f.row):
		return ruleBoundaryDeclined
	case kind == refused:
		return ruleValidRefused
	case kind == failed, isOnlyAtLimit:
		return ruleValidDeclined
	case len(found) > 1, found.has(extreme):
		return ruleBoundaryDeclined
	default:
		return ruleValidDeclined
	}
}

// reportFailures reports each diagnosis, and each symptom that no input was without.
func (t *tester) reportFailures() {
	for _, f := range t.unexplained {
		isListed := t.isDiagnosed(f.symptom)
		rule := ruleFor(f, nil, false)

		// If every input was turned down, the finding is that there was no result.
		isTurnedDown := rule.ID == ruleValidDeclined.ID || f.got.kind == completed && !f.got.isResult()
		if !isListed && !isTurnedDown && (f.symptom.hidesTheRest() || t.isNewResultFault(f.symptom)) {
			t.diagnoses = append(t.diagnoses, &diagnosis{failure: f, rule: rule})
		}
	}

	for _, d := range t.diagnoses {
		if t.isPoliteRefusal(d) {
			d.rule = ruleBoundaryDeclined
		}

		trial := t.trial(d.rule, d.title, d.row.input(), d.got)
		trial.Findings = []finding.Finding{d.finding()}
		t.report(trial)
	}
}

// isPoliteRefusal reports whether a text in place of data is the agent's way to turn down an unusual value.
func (t *tester) isPoliteRefusal(d *diagnosis) bool {
	refusesInText := func(v invalidVerdict) bool { return v.broken == nil && v.got.result.isOnlyText() }
	isRefusal := d.got.result.turnsDown() || slices.ContainsFunc(t.invalidVerdicts, refusesInText)

	isText := d.symptom.fault == missingData && d.got.result.isOnlyText()
	return isText && isRefusal && len(d.causes) > 0 && !d.causes[0].isListed()
}

func (d *diagnosis) finding() finding.Finding {
	var pointer, condition, message string
	if len(d.causes) > 0 {
		pointer = d.causes[0].pointers()[0]
		condition = " when " + d.title
	}

	switch {
	case d.symptom.fault == missingData:
		message = "The skill has an output schema, but no result holds data" + condition
	case d.symptom.kind == completed:
		isSymptom := func(p schema.Problem) bool { return faultOf(p) == d.symptom.fault }
		problem := d.got.result.problems[slices.IndexFunc(d.got.result.problems, isSymptom)]

		pointer = problem.Pointer
		where := cmp.Or(pointer, "its root")
		message = fmt.Sprintf("The result breaks the output schema at %s (%s)%s", where, problem.Message, condition)
	default:
		message = fmt.Sprintf("The input passes the schema (%s), and %s", d.title, d.got.summary)
	}

	found := d.rule.At(pointer, message+d.postscript())
	found.Cause = d.cause()
	found.Evidence = d.got.evidence

	return found
}

// cause is the same whichever input showed the mistake.
func (d *diagnosis) cause() string {
	switch {
	case d.symptom.fault != "":
		return "The result: " + strings.TrimSpace(d.symptom.fault)
	case d.family != "":
		return "Valid inputs with " + strings.ReplaceAll(d.family, "\n", " and ")
	default:
		return "Valid inputs"
	}
}

// postscript is a sentence on how else the mistake shows, or "".
func (d *diagnosis) postscript() string {
	if d.isIntermittent {
		return ". It does not happen every time"
	}
	if d.isUnshrunk {
		return ". The tests ended before its cause was found"
	}

	// Other values of the same field add nothing.
	var others []string
	for i, other := range d.causes {
		hasSameFields := func(earlier cause) bool { return slices.Equal(earlier.pointers(), other.pointers()) }

		switch {
		case i == 0:
		case other.isListed():
			others = append(others, other.describe())
		case !slices.ContainsFunc(d.causes[:i], hasSameFields):
			others = append(others, other.describeFields())
		}
	}

	if len(others) == 0 {
		return ""
	}
	if extra := len(others) - maxOtherCauses; extra > 0 {
		others = append(others[:maxOtherCauses], human.Number(extra)+" more")
	}

	return ". The same happens with " + strings.Join(others, "; ")
}
