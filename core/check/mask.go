package check

import (
	"cmp"

	"a2adesk/core/base/finding"
)

// masked returns the copy of a trial that is reported. The checks themselves judge true values.
func (s *Session) masked(trial finding.Trial) finding.Trial {
	mask := s.client.Traffic.Secrets.MaskFor(cmp.Or(s.plan.AgentID, s.plan.Card.Name))

	trial.Subject = mask.Excerpt(trial.Subject)
	trial.Skipped = mask.Excerpt(trial.Skipped)
	trial.Input = mask.Value(trial.Input)

	for i := range trial.Findings {
		found := &trial.Findings[i]
		found.Message = mask.Excerpt(found.Message)
		found.Evidence = mask.Excerpt(found.Evidence)
	}

	return trial
}
