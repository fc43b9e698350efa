package finding

import (
	"time"

	"a2adesk/core/base/jsondoc"
)

// Trial is the result of checking one rule on one subject. It passed if it has no findings and was not skipped.
type Trial struct {
	Rule Rule
	// Subject is what was checked, such as an interface or a skill's test case. It is empty for the card.
	Subject  string
	Findings []Finding
	// Skipped is the reason why the check could not run, or empty if it ran.
	Skipped string
	Took    time.Duration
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
