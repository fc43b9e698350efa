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

const (
	// maxResultFaults is how many ways of breaking the output schema are reported for one skill.
	maxResultFaults = 20
	// maxOtherCauses is how many further causes of one mistake its finding names.
	maxOtherCauses = 3
)

// symptom is one way in which a valid input went wrong.
type symptom struct {
	kind responseKind
	// fault identifies what is wrong with a result. It is empty if there was none.
	fault string
}

const missingData = "no data"

func symptomsOf(got response) []symptom {
	switch {
	case !got.isConclusive() || got.kind == askedForMore:
		return nil
	case got.kind != completed:
		return []symptom{{kind: got.kind}}
	case got.result.lacksData():
		return []symptom{{kind: completed, fault: missingData}}
	}

	var symptoms []symptom
	for _, problem := range got.result.problems {
		symptoms = append(symptoms, symptom{kind: completed, fault: faultOf(problem)})
	}

	return symptoms
}

func (s symptom) isIn(got response) bool { return slices.Contains(symptomsOf(got), s) }

// hidesTheRest reports whether an input with the symptom gave no result, and so tested none of its other choices.
func (s symptom) hidesTheRest() bool { return s.kind != completed }

// failure is a valid input with one of its symptoms.
type failure struct {
	exchange
	symptom symptom
}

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
}

// explainFailures finds the cause of each failure for which there is now a working input to compare with.
func (t *tester) explainFailures() {
	t.unexplained = slices.DeleteFunc(t.unexplained, func(f failure) bool {
		working := t.workingRow(f.symptom)
		if working != nil {
			t.explain(f, working)
		}

		return working != nil
	})
}

// workingRow returns the first valid input that did not have a symptom and could have, or nil.
func (t *tester) workingRow(s symptom) row {
	for _, e := range t.exchanges {
		works := e.got.kind == completed || e.got.kind == askedForMore && s.hidesTheRest()
		if works && !s.isIn(e.got) {
			return e.row
		}
	}

	return nil
}

func (t *tester) explain(f failure, working row) {
	if !f.symptom.hidesTheRest() {
		if t.isNewResultFault(f.symptom) {
			t.diagnose(f, working)
		}
		return
	}

	isExplained := func(d *diagnosis) bool { return d.symptom == f.symptom && isAvoided(f.row, d.causes) }
	if !slices.ContainsFunc(t.diagnoses, isExplained) {
		t.diagnose(f, working)
	}

	if slices.ContainsFunc(t.diagnoses, isExplained) { // Its other choices get another chance.
		t.coverage.remove(f.row)
	}
}

func (t *tester) isNewResultFault(s symptom) bool {
	faults := 0
	for _, d := range t.diagnoses {
		if d.symptom == s {
			return false
		}
		if !d.symptom.hidesTheRest() {
			faults++
		}
	}

	return faults < maxResultFaults
}

func (t *tester) findDiagnosis(s symptom, isWanted func(*diagnosis) bool) *diagnosis {
	for _, d := range t.diagnoses {
		if d.symptom == s && isWanted(d) {
			return d
		}
	}

	return nil
}

// diagnose shrinks a failure, and adds it to the diagnosis of its family or else makes a new one.
func (t *tester) diagnose(f failure, working row) {
	s := &shrinker{tester: t, smallest: f, working: working}
	found := s.findCause()

	if len(found) == 0 { // The same input has worked.
		t.addIntermittent(f)
		return
	}

	if s.ranOut {
		// Without calls to spare, a failure cannot be told from an earlier one with its symptom.
		if t.findDiagnosis(f.symptom, func(*diagnosis) bool { return true }) == nil {
			t.diagnoses = append(t.diagnoses, &diagnosis{failure: s.smallest, rule: ruleFor(s.smallest, found, false)})
		}
		return
	}

	rule := ruleFor(s.smallest, found, s.failsOnlyAtLimit(found))
	isSameMistake := func(d *diagnosis) bool { return d.rule.ID == rule.ID && d.family == found.family() }

	d := t.findDiagnosis(f.symptom, isSameMistake)
	if d == nil {
		shown := s.finish(found, rule)
		if !s.failsAgain() {
			t.addIntermittent(f)
			return
		}

		d = &diagnosis{failure: s.smallest, rule: rule, family: found.family()}
		d.title = shown.describe()
		t.diagnoses = append(t.diagnoses, d)
	}

	d.causes = append(d.causes, found)
	if f.symptom.hidesTheRest() {
		t.coverage.avoided = append(t.coverage.avoided, found)
	}
}

func (t *tester) addIntermittent(f failure) {
	if t.findDiagnosis(f.symptom, func(d *diagnosis) bool { return d.isIntermittent }) == nil {
		t.diagnoses = append(t.diagnoses, &diagnosis{failure: f, rule: ruleFor(f, nil, false), isIntermittent: true})
	}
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
		isListed := t.findDiagnosis(f.symptom, func(*diagnosis) bool { return true }) != nil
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
