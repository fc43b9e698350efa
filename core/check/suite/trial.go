package suite

import (
	"context"
	"fmt"
	"math"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// maxRepeatedFindings is how many different findings a trial lists from all its attempts.
const maxRepeatedFindings = 10

const stoppedReason = "The check was stopped"

// trials groups a case's scenarios by the trial that they count towards.
func (c *scriptedCase) trials() [][]*Scenario {
	if c.repeats() == 1 && c.PassRate != "" {
		return [][]*Scenario{c.scenarios}
	}

	return slices.Collect(slices.Chunk(c.scenarios, 1))
}

func (c *scriptedCase) repeats() int {
	if c.Repeat == nil || c.unfinished != "" {
		return 1
	}

	return int(*c.Repeat)
}

// tally adds up the attempts of one trial.
type tally struct {
	planned, made, failed int
	// findings has each different one.
	findings []finding.Finding
}

func (t *tally) add(findings []finding.Finding) {
	t.made++
	if len(findings) > 0 {
		t.failed++
	}

	for _, found := range findings {
		isSame := func(other finding.Finding) bool { return other.Rule == found.Rule && other.Message == found.Message }
		hasRoom := t.planned == 1 || len(t.findings) < maxRepeatedFindings

		if hasRoom && !slices.ContainsFunc(t.findings, isSame) {
			t.findings = append(t.findings, found)
		}
	}
}

// needed returns how many attempts must pass.
func (t *tally) needed(rate Rate) int {
	const roundingError = 1e-9 // 0.07 times 100 is a little over 7.

	share, _ := rate.share() // It has been validated.
	return max(int(math.Ceil(share*float64(t.planned)-roundingError)), 1)
}

// runTrial makes all the attempts, even once the outcome is certain, so that the rate which it reports is true.
func (s *Script) runTrial(
	ctx context.Context,
	runs *run.Manager,
	options Options,
	scenarios []*Scenario,
) (trial finding.Trial, recorded []run.ID) {
	c := scenarios[0].of

	name := c.Name
	if len(scenarios) == 1 {
		name = scenarios[0].Name
	}

	trial = finding.Trial{Rule: ruleCase, Subject: options.Prefix + name, SkillID: c.turns[0].Skill}
	trial.Topic = options.Topic

	t := tally{planned: len(scenarios) * c.repeats()}
	for t.made < t.planned && ctx.Err() == nil {
		scenario := scenarios[t.made/c.repeats()]
		attempt := scenario.Attempt(ctx, runs, options)

		trial.Took += attempt.Took
		recorded = append(recorded, attempt.recordedIDs()...)
		if t.made == 0 && len(scenarios) == 1 && attempt.Runs != nil {
			scenario.describeInput(&trial, attempt.Runs[0])
		}
		if attempt.IsStopped {
			break
		}

		for i := range attempt.Findings {
			if len(scenarios) > 1 {
				attempt.Findings[i].Message = scenario.inRow(attempt.Findings[i].Message)
			}
		}
		t.add(attempt.Findings)
	}

	s.conclude(&trial, c, &t)
	return trial.Masked(s.mask(runs)), recorded
}

func (s *Script) conclude(trial *finding.Trial, c *scriptedCase, t *tally) {
	needed := t.needed(c.PassRate)
	hasFailed := t.planned-t.failed < needed

	switch {
	case hasFailed && t.planned > 1:
		found := ruleRate.At("", fmt.Sprintf("%d of %d runs passed, and %d must", t.made-t.failed, t.planned, needed))
		s.locator.place(&found, c.pointer()+"/passRate")
		trial.Findings = append([]finding.Finding{found}, t.findings...)
	case hasFailed:
		trial.Findings = t.findings
	case t.made < t.planned:
		trial.Skipped = stoppedReason
	}
}

// describeInput lets a case of one turn be opened in the form.
func (s *Scenario) describeInput(trial *finding.Trial, sent *run.Run) {
	if len(s.of.turns) > 1 {
		return
	}

	trial.SkillID = sent.Setup.SkillID

	c := s.script.to.Card
	for _, part := range s.ready[0].request.Parts {
		if part.Kind == protocol.DataPart {
			data, _ := jsondoc.Parse(part.Content)
			trial.Input = request.PasswordsOf(c, c.Skill(trial.SkillID), nil).RemoveFrom(data)
		}
	}
}

// inRow names the row in a message, where several rows' are listed together.
func (s *Scenario) inRow(message string) string {
	if s.line == 0 {
		return message
	}

	return fmt.Sprintf("Row %d: %s", s.line, message)
}
