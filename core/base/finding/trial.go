package finding

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// Trial is the result of checking one rule on one subject. It passed if it has no findings and was not skipped.
type Trial struct {
	Rule Rule
	// Subject is what was checked, such as an interface or a skill's test case. It is empty for the card.
	Subject string
	// CaseID and CaseFile are set for the case of a suite in a file. CaseID names it in the same way whichever suites
	// are run with it, and CaseFile is relative to the repository.
	CaseID   string
	CaseFile string
	Findings []Finding
	// Skipped is the reason why the check could not run, or empty if it ran.
	Skipped string
	// IsCutShort is set if the tests of the trial's skill ended early, so that they may have missed a flaw.
	IsCutShort bool
	Took       time.Duration
	// Topic is the traffic topic of the check's exchanges, if it made any.
	Topic string
	// SkillID and Input are what was sent. They are set if the request can be opened in the form.
	SkillID string
	Input   *jsondoc.Value
}

// Reporter receives the progress of trials. It may be called from any goroutine.
type Reporter interface {
	// Expect adds to the number of trials that are to come.
	Expect(trials int)
	Report(Trial)
}

// Masked returns the copy of a trial that is reported. The checks themselves judge true values.
func (t Trial) Masked(mask secret.Mask) Trial {
	t.Subject = mask.Excerpt(t.Subject)
	t.Skipped = mask.Excerpt(t.Skipped)
	t.Input = mask.Value(t.Input)

	t.Findings = slices.Clone(t.Findings)
	for i := range t.Findings {
		found := &t.Findings[i]
		found.Message = mask.Excerpt(found.Message)
		found.Cause = mask.Excerpt(found.Cause)
		found.Evidence = mask.Excerpt(found.Evidence)
	}

	return t
}
