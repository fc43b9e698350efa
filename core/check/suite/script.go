package suite

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// Script is some cases of a suite, made ready for one agent. All that they need has been found and read.
type Script struct {
	to      request.Recipient
	files   *fileReader
	cases   []scriptedCase
	locator *locator
}

type scriptedCase struct {
	Case
	// index is the case's place in its suite.
	index int
	turns []Turn
}

// Prepare gets the cases with some indexes ready, or all if there are none. It sends nothing. It fails if a variable
// is unknown, if a secret is missing or may not go to the agent, or if a file cannot be read.
func (s Suite) Prepare(to request.Recipient, confine Confine, indexes []int) (*Script, error) {
	for _, index := range indexes {
		if index < 0 || index >= len(s.Cases) {
			return nil, fault.New(fault.Usage, "The suite has no case %d", index+1)
		}
	}

	script := &Script{
		to:      to,
		files:   &fileReader{confine: confine, parts: map[string]protocol.Part{}},
		locator: &locator{origin: s.origin},
	}

	for i, c := range s.Cases {
		if len(indexes) > 0 && !slices.Contains(indexes, i) {
			continue
		}

		scripted := scriptedCase{Case: c, index: i, turns: c.AllTurns()}
		if err := script.rehearse(scripted); err != nil {
			return nil, script.locator.explain(err, scripted.pointer(), c.Name)
		}
		script.cases = append(script.cases, scripted)
	}

	return script, nil
}

// rehearse makes each message of a case, and drops it.
func (s *Script) rehearse(c scriptedCase) error {
	if c.describeUnfinished() != "" {
		return nil // It fails alone, and sends nothing.
	}

	for _, turn := range c.turns {
		if _, err := turn.toRequest(s.to.Variables, s.files); err != nil {
			return err
		}

		for _, answer := range turn.Answers {
			if _, err := answer.toAnswer(s.to.Variables, s.files); err != nil {
				return err
			}
		}
	}

	return nil
}

// pointer leads to the case in its suite.
func (c scriptedCase) pointer() string { return jsondoc.Item("/cases", c.index) }

// describeUnfinished says why the case cannot be sent yet. It returns "" if it can.
func (c scriptedCase) describeUnfinished() string {
	for _, turn := range c.turns {
		for _, message := range append([]Message{turn.Message}, turn.Answers...) {
			if reason := message.describeUnfinished(); reason != "" {
				return reason
			}
		}
	}

	return ""
}

// CountTrials returns how many trials running the script gives.
func (s *Script) CountTrials() int { return len(s.cases) }
