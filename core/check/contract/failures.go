package contract

import (
	"slices"
)

// maxResultFaults is how many ways of breaking the output schema are reported for one skill.
const maxResultFaults = 20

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

	// Its other choices get another chance, or else are reported as not tried.
	if slices.ContainsFunc(t.diagnoses, isExplained) || t.sender.room() == 0 {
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
		t.addUnshrunk(s.smallest, found)
		return
	}

	rule := ruleFor(s.smallest, found, s.failsOnlyAtLimit(found))
	family := found.family()
	if rule.ID == ruleBoundaryDeclined.ID { // The agent's reason has to do with the fields, and not the characters.
		family = found.fieldFamily()
	}

	isSameMistake := func(d *diagnosis) bool { return d.rule.ID == rule.ID && d.family == family }

	d := t.findDiagnosis(f.symptom, isSameMistake)
	if d == nil {
		shown := s.finish(found, rule)
		if !s.failsAgain() {
			t.addIntermittent(f)
			return
		}

		d = &diagnosis{failure: s.smallest, rule: rule, family: family}
		d.title = shown.describe()
		t.diagnoses = append(t.diagnoses, d)
	}

	d.causes = append(d.causes, found)
	if f.symptom.hidesTheRest() {
		t.coverage.avoid(found)
	}
}

// addUnshrunk is for a failure that the budget left no calls to shrink, and so to tell from an earlier one.
func (t *tester) addUnshrunk(f failure, suspects cause) {
	if t.isDiagnosed(f.symptom) {
		return
	}

	rule := ruleFor(f, suspects, false)
	isTurnedDown := slices.Contains([]responseKind{refused, rejected, failed}, f.got.kind) || f.got.result.isOnlyText()
	if isTurnedDown && !suspects.isListed() { // The cause may yet be a made-up value.
		rule = ruleBoundaryDeclined
	}

	t.diagnoses = append(t.diagnoses, &diagnosis{failure: f, rule: rule, isUnshrunk: true})
}

func (t *tester) isDiagnosed(s symptom) bool {
	return t.findDiagnosis(s, func(*diagnosis) bool { return true }) != nil
}

func (t *tester) addIntermittent(f failure) {
	if t.findDiagnosis(f.symptom, func(d *diagnosis) bool { return d.isIntermittent }) == nil {
		t.diagnoses = append(t.diagnoses, &diagnosis{failure: f, rule: ruleFor(f, nil, false), isIntermittent: true})
	}
}
