package team

// A team's record is stored and shown, so it holds masked copies. The true texts and values that steps are sent
// stay in memory only.

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

var errOnlyMaskedCopy = errors.New(
	"it needs a secret that was not kept when A2A Desk closed. Run the team again, with the secret",
)

// unmaskedTexts are the true forms of a job's texts. After a restart they are the stored copies.
type unmaskedTexts struct {
	// message is the step's question, its own text or the team's request.
	message  string
	followUp string
	// secrets are what the masked copies hide.
	secrets []string
}

// mask replaces the record's texts with masked copies, and gives each job the true ones.
// The values of secret variables are masked in all that any step sends and receives.
func (r *record) mask(passwords, variables []string) {
	mask := secret.Mask(nil).With(passwords...).With(variables...)
	request := r.Request
	r.Request = mask.Text(request)
	r.WrittenRequest = mask.Text(r.WrittenRequest)

	for i := range r.Jobs {
		j := &r.Jobs[i]
		j.unmasked = unmaskedTexts{message: cmp.Or(j.Ask, j.Text, request), followUp: j.FollowUp}
		j.unmaskedAnswer = j.Answer

		j.Ask = mask.Text(j.Ask)
		j.Text = mask.Text(j.Text)
		j.FollowUp = mask.Text(j.FollowUp)
		j.Answer = mask.Text(j.Answer)
		j.StoredValues = mask.Value(j.StoredValues)

		j.unmasked.secrets = append(secret.Hidden(j.unmasked.message, cmp.Or(j.Ask, j.Text, r.Request)), variables...)
	}
}

// passwordsOf returns the values that the steps' schemas mark as secrets.
func passwordsOf(jobs []job, values []*jsondoc.Value, roster Roster) []string {
	var passwords []string
	for i := range jobs {
		if loaded, _ := roster.inputOf(&jobs[i].Step).Schema(); loaded != nil && jobs[i].HasPasswords {
			passwords = slices.AppendSeq(passwords, maps.Values(loaded.Secrets(values[i])))
		}
	}

	return passwords
}

// checkMasks finds a plan that was saved with its secrets masked.
func (p *Plan) checkMasks() []string {
	hasMask := secret.IsMasked(p.Request) || secret.IsMasked(p.Input.String())
	for _, step := range p.Steps {
		hasMask = hasMask || secret.IsMasked(step.Text+step.FollowUp+step.Input.String())
	}

	if !hasMask || p.AllowMasks {
		return nil
	}

	return []string{"It holds " + secret.Masked + " in place of a secret. Type the secret in its place."}
}
