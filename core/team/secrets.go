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
	// request is the turn's.
	request  string
	ask      string
	text     string
	said     string
	followUp string
	// secrets are what the masked copies hide.
	secrets []string
	// isMaskedCopy is set if the job's own texts and values were read from the store, in this turn or an earlier one.
	isMaskedCopy bool
}

// mask returns the mask for all the secrets that the plan is known to have.
func (p *Plan) mask() secret.Mask { return secret.Mask(nil).With(p.passwords...).With(p.secrets...) }

// mask replaces the record's texts with masked copies, and gives each job the true ones.
// The values of secret variables are masked in all that any step sends and receives.
func (r *record) mask(passwords, variables []string) {
	mask := secret.Mask(nil).With(passwords...).With(variables...)
	request := r.Request
	r.Request = mask.Text(request)
	r.WrittenRequest = mask.Text(r.WrittenRequest)

	hiddenInRequest := secret.Hidden(request, r.Request)
	if r.Turn > 1 { // A member may repeat a password that it was given in an earlier turn.
		hiddenInRequest = append(hiddenInRequest, passwords...)
	}

	for i := range r.Jobs {
		j := &r.Jobs[i]
		j.unmasked = unmaskedTexts{
			request:      request,
			ask:          j.Ask,
			text:         j.Text,
			said:         j.Said,
			followUp:     j.FollowUp,
			isMaskedCopy: j.unmasked.isMaskedCopy,
		}
		j.unmaskedAnswer = j.Answer

		j.Ask = mask.Text(j.Ask)
		j.Text = mask.Text(j.Text)
		j.Said = mask.Text(j.Said)
		j.FollowUp = mask.Text(j.FollowUp)
		j.Answer = mask.Text(j.Answer)
		j.StoredValues = mask.Value(j.StoredValues)

		j.unmasked.secrets = slices.Concat(
			hiddenInRequest,
			secret.Hidden(cmp.Or(j.unmasked.ask, j.unmasked.text), cmp.Or(j.Ask, j.Text)),
			secret.Hidden(j.unmasked.said, j.Said),
			variables,
		)
	}
}

// maskStored is mask for a record that has been read, and may have been stored under older masking rules.
func (r *record) maskStored() {
	r.mask(nil, nil)
	for i := range r.Jobs {
		r.Jobs[i].unmasked.isMaskedCopy = true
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

// withoutMasked returns those of some stored values that hide no secret.
func withoutMasked(values *jsondoc.Value) *jsondoc.Value {
	for _, m := range values.Members() {
		if secret.IsMasked(m.Value.String()) {
			values = values.With(m.Key, nil)
		}
	}
	return values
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
