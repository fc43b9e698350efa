package run

// A run that was stored under older masking rules may hold secrets. The store keeps it as it is, and this file
// masks it again as it is read.

import (
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
)

func (r *Run) predatesMasking() bool { return r.Setup.Masking < currentMasking }

// watchSecretFields registers the names of the agent's secret fields, so that a stored request reveals its secrets.
func (r *Run) watchSecretFields() {
	if !r.predatesMasking() {
		return
	}

	secrets := r.manager.secrets()
	secrets.Watch(r.Setup.AgentKey(), r.Setup.Target.Passwords...)
	if r.manager.SecretFields != nil {
		secrets.Watch(r.Setup.AgentKey(), r.manager.SecretFields(r.Setup.AgentID)...)
	}
}

// maskAgain masks one entry, without regard to those around it.
func (r *Run) maskAgain(entry timeline.Entry) string {
	if entry.Kind == timeline.Sent {
		return r.manager.secrets().MaskSent(r.Setup.AgentKey(), entry.Raw)
	}

	return r.manager.secrets().MaskReceived(r.Setup.AgentKey(), entry.Raw)
}

// eachMaskedAgain visits all the entries, and so also catches a secret that is split across frames.
func (r *Run) eachMaskedAgain(visit func(timeline.Entry) error) error {
	visitAll := func(masked maskedEntries) error {
		for _, entry := range masked.entries {
			if err := visit(entry); err != nil {
				return err
			}
		}
		return nil
	}

	masker := r.newMasker()
	one := make([]timeline.Entry, 1)

	readErr := r.eachAsStored(func(entry timeline.Entry) error {
		one[0] = entry
		return visitAll(masker.add(one))
	})
	if readErr != nil {
		return readErr
	}

	return visitAll(masker.flush())
}

// neighbourFrames is how far on each side of a range of frames the rest of a split secret is looked for.
const neighbourFrames = 256

// framesMaskedAgain masks a range of an exchange's frames together with their neighbours.
func (r *Run) framesMaskedAgain(exchangeIndex, from, count int) ([]traffic.Frame, error) {
	before := min(from, neighbourFrames)
	frames, err := r.framesAsStored(exchangeIndex, from-before, before+count+neighbourFrames)
	if err != nil {
		return []traffic.Frame{}, err
	}

	texts := make([]string, len(frames))
	for i, frame := range frames {
		texts[i] = frame.Data
	}

	for i, text := range r.manager.secrets().MaskAllReceived(r.Setup.AgentKey(), texts) {
		frames[i].Data = text
	}

	return frames[min(before, len(frames)):min(before+count, len(frames))], nil
}

// maskTitles masks what can be recognised in the titles alone. Opening a run masks the rest of its title.
func (m *Manager) maskTitles() {
	for i := range m.summaries {
		m.summaries[i].Title = secret.Mask(nil).Text(m.summaries[i].Title)
	}
}
