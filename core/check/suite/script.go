package suite

import (
	"fmt"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run/request"
)

// Script is some cases of a suite, made ready for one agent. All that they need has been found and read. It never
// changes, and is safe for concurrent use.
type Script struct {
	to      request.Recipient
	files   fileReader
	cases   []*scriptedCase
	locator *locator
}

type scriptedCase struct {
	Case
	// index is the case's place in its suite.
	index int
	turns []Turn
	// scenarios has one for each row, or else just one.
	scenarios []*Scenario
	// unfinished says why the case cannot be sent yet, if it cannot.
	unfinished string
}

// Scenario is a case with one of its rows, if it has any. It never changes, and is safe for concurrent use.
type Scenario struct {
	// Name is the case's, with the row's line.
	Name string

	script    *Script
	of        *scriptedCase
	line      int
	variables *variable.Set
	// ready has the first turns, up to the one that keeps a value. The later ones are made as they come.
	ready []*readyTurn
}

// Prepare gets the cases with some indexes ready, or all if there are none. It sends nothing. It fails if a variable
// is unknown, if a secret is missing or may not go to the agent, if a file cannot be read, or if an expectation is
// empty.
func (s Suite) Prepare(to request.Recipient, confine Confine, indexes []int) (*Script, error) {
	for _, index := range indexes {
		if index < 0 || index >= len(s.Cases) {
			return nil, fault.New(fault.Usage, "The suite has no case %d", index+1)
		}
	}

	script := &Script{to: to, files: newFileReader(confine), locator: &locator{origin: s.origin}}
	written, _ := yamldoc.Tree(s.origin.source) // It has been parsed.

	for i, c := range s.Cases {
		if len(indexes) > 0 && !slices.Contains(indexes, i) {
			continue
		}

		scripted := &scriptedCase{Case: c, index: i, turns: c.AllTurns()}
		if err := script.prepare(scripted, written); err != nil {
			return nil, err
		}
		script.cases = append(script.cases, scripted)
	}

	return script, nil
}

// prepare makes a case's scenarios. Written is the whole suite as it was written.
func (s *Script) prepare(c *scriptedCase, written *jsondoc.Value) error {
	c.unfinished = c.describeUnfinished()
	if c.unfinished != "" { // It fails alone, and sends nothing.
		c.scenarios = []*Scenario{{Name: c.Name, script: s, of: c}}
		return nil
	}

	for i := range c.turns {
		pointer := c.turnPointer(i) + "/expect"
		if found := findEmptyKey(written.At(pointer)); found != nil {
			return s.locator.explain(found.asError(), pointer+found.pointer, c.Name)
		}
	}

	rows, err := readRows(c.Case, s.files.with(s.to.Variables))
	if err != nil {
		return s.locator.explain(err, c.pointer()+"/each", c.Name)
	}

	for _, row := range rows {
		scenario := s.newScenario(c, row)
		if found := scenario.rehearse(); found != nil {
			return s.locator.explain(found.asError(), found.pointer, scenario.Name)
		}
		c.scenarios = append(c.scenarios, scenario)
	}

	return nil
}

func (s *Script) newScenario(c *scriptedCase, row row) *Scenario {
	scenario := &Scenario{Name: c.Name, script: s, of: c, line: row.line, variables: s.to.Variables}
	if row.line > 0 {
		scenario.Name = fmt.Sprintf("%s (row %d)", c.Name, row.line)
	}

	keepsAny := slices.ContainsFunc(c.turns, func(t Turn) bool { return len(t.Keep) > 0 })
	if row.line > 0 || keepsAny {
		scenario.variables = scenario.variables.With(row.variables...)
	}

	return scenario
}

// rehearse makes each turn, and holds on to those that need no kept value. Its flaw's pointer leads from the suite.
func (s *Scenario) rehearse() *flaw {
	var kept []variable.Variable
	for i := range s.of.turns {
		r := s.resolver(kept)
		r.isRehearsal = kept != nil

		ready, found := r.ready(&s.of.turns[i])
		if found != nil {
			return found.under(s.of.turnPointer(i))
		}

		if kept == nil {
			s.ready = append(s.ready, ready)
		}
		for _, k := range ready.keepers {
			kept = append(kept, variable.Variable{Name: k.name, Text: standIn})
		}
	}

	return nil
}

func (s *Scenario) resolver(kept []variable.Variable) *resolver {
	r := &resolver{variables: s.variables, files: s.script.files.with(s.variables)}
	if kept != nil {
		r.variables = s.variables.With(kept...)
	}

	return r
}

// pointer leads to the case in its suite.
func (c *scriptedCase) pointer() string { return jsondoc.Item("/cases", c.index) }

func (c *scriptedCase) turnPointer(index int) string {
	if c.Turns == nil {
		return c.pointer()
	}

	return jsondoc.Item(c.pointer()+"/turns", index)
}

// describeUnfinished says why the case cannot be sent yet. It returns "" if it can.
func (c *scriptedCase) describeUnfinished() string {
	for _, turn := range c.turns {
		for _, message := range append([]Message{turn.Message}, turn.Answers...) {
			if reason := message.describeUnfinished(); reason != "" {
				return reason
			}
		}
	}

	return ""
}

// Scenarios returns each case with each of its rows, in order.
func (s *Script) Scenarios() []*Scenario {
	var all []*Scenario
	for _, c := range s.cases {
		all = append(all, c.scenarios...)
	}

	return all
}

// CountTrials returns how many trials running the script gives.
func (s *Script) CountTrials() (count int) {
	for _, c := range s.cases {
		count += len(c.trials())
	}

	return count
}
