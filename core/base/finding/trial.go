package finding

import (
	"time"

	"a2adesk/core/base/jsondoc"
)

// Trial is one rule tried on one subject. It has passed if it has neither findings nor a reason for being skipped.
type Trial struct {
	Rule Rule
	// Subject is what it was tried on, such as an interface, or a case of a skill. It is empty for the card.
	Subject  string
	Findings []Finding
	// Skipped says why it could not be tried, if it could not.
	Skipped string
	Took    time.Duration
	// Topic is what its exchanges are under in the traffic, if it made any.
	Topic string
	// SkillID and Input are what was sent, if that can be opened in the form.
	SkillID string
	Input   *jsondoc.Value
}

// Reporter is told how trials go, from any goroutine.
type Reporter interface {
	// Expect adds to the number of trials that are to come.
	Expect(trials int)
	Report(Trial)
}
