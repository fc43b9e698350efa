package contract

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
)

// agentSummary gathers the skills that showed nothing. How much that matters depends on the others.
type agentSummary struct {
	hasResult bool
	skipped   []finding.Trial
	gaps      []gap
}

// gap is a skill that could not be tried, or never gave a result.
type gap struct {
	trial finding.Trial
	// mayBeByDesign is set unless the skill is plainly broken.
	mayBeByDesign bool
}

func skillTrial(skill *card.Skill, rule finding.Rule) finding.Trial {
	return finding.Trial{Rule: rule, Subject: skill.Name, SkillID: skill.ID}
}

func notTried(skill *card.Skill, reason string) gap {
	trial := skillTrial(skill, ruleNotTried)
	trial.Findings = []finding.Finding{ruleNotTried.At("", "The skill could not be tested. "+reason)}

	return gap{trial: trial, mayBeByDesign: true}
}

func (s *agentSummary) addSkipped(plan skillPlan) {
	if plan.hasNoSchema {
		trial := skillTrial(plan.skill, ruleValidRefused)
		trial.Skipped = plan.skipReason
		s.skipped = append(s.skipped, trial)
		return
	}

	s.gaps = append(s.gaps, notTried(plan.skill, plan.skipReason))
}

func (s *agentSummary) addTested(t *tester) {
	s.hasResult = s.hasResult || t.hasResult()
	if found, ok := t.gap(); ok {
		s.gaps = append(s.gaps, found)
	}
}

// trials returns the trials that are about whole skills, or the whole agent.
func (s *agentSummary) trials(sender *sender) []finding.Trial {
	trials := s.skipped

	for _, each := range s.gaps {
		switch {
		case sender.ctx.Err() != nil:
			each.trial.Findings = nil
			each.trial.Skipped = cancelledReason
		case each.mayBeByDesign && s.hasResult:
			each.trial.Findings[0].Severity = finding.Warning
		}

		each.trial.IsCutShort = true
		trials = append(trials, each.trial)
	}

	if outage := sender.outage; outage != nil {
		found := ruleNoAnswer.At("", "The agent answered at first, and then could no longer be reached")
		found.Evidence = outage.evidence

		trial := finding.Trial{Rule: ruleNoAnswer, Topic: outage.topic, Findings: []finding.Finding{found}}
		trials = append(trials, trial)
	}

	return trials
}
