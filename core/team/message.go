package team

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

var errPasswordAsText = errors.New(
	"it has a password but its schema cannot be filled, and a password is never sent as text",
)

// content is what a job's message is made from.
type content struct {
	text string
	// request fills a field in which the skill is told what to do.
	request string
	// isTextOnly is set if the member has its values in its context.
	isTextOnly bool
	values     *jsondoc.Value
	// secrets are in the text or the values. The member's own schema may not mark them.
	secrets  []string
	metadata string
}

// take adds the values that a job takes from the results of earlier steps.
func (c *content) take(j *job, view *View) error {
	for _, name := range slices.Sorted(maps.Keys(j.Take)) {
		reference := j.Take[name]
		from := view.step(reference.StepID())

		isOptional := slices.Contains(j.Optional, from.ID)
		if isOptional && from.State != stateCompleted && reference.pointer() != statePointer {
			continue
		}

		value, secrets, err := reference.resolve(from)
		if err != nil {
			return err
		}
		if value == nil && isOptional {
			continue
		}
		if value == nil {
			wanted := cmp.Or(reference.pointer(), "content")
			return fmt.Errorf("the result of %s has no %s to take", from.ID, wanted)
		}

		c.values = c.values.With(name, value)
		c.secrets = append(c.secrets, secrets...)
	}

	return nil
}

// input returns the schema of the job's skill, or nil if it has none.
func (j *job) input() *card.Contract {
	if j.Schema == nil {
		return nil
	}

	contract := card.NewContract(j.Schema, card.Inline)
	contract.MediaType = j.MediaType

	return contract
}

// newRequest starts a request to the job's skill, with some text.
func (j *job) newRequest(text string, c content) request.Request {
	r := request.Text(text)
	r.Skill = cmp.Or(j.Setup.SkillID, j.Setup.Skill)
	r.Delivery = j.Setup.Delivery
	r.ContextID = j.Context
	r.Metadata = c.metadata
	r.Secrets = c.secrets
	r.AllowMasks = true // The team knows which of its values are masked copies, and never sends those.

	return r
}

// prepare makes a job's message: its text, and a data part if the skill's schema can be filled. If it
// cannot, the values go in the text instead, so that none is lost and the agent can ask for the rest.
func (j *job) prepare(c content) (request.Prepared, error) {
	input := j.input()
	fields := fieldsOf(input)
	to := request.RecipientOf(j.Setup, input)
	if c.isTextOnly {
		return request.Prepare(to, j.newRequest(c.text, c))
	}

	if data := withDefaults(c.values, fields, c.request); input != nil && data.Len() > 0 {
		withData := j.newRequest(c.text, c)
		withData.Parts = append(withData.Parts, request.DataPart(withTags(data, input)))

		prepared, err := request.Prepare(to, withData)
		invalid, isInvalid := errors.AsType[*request.InvalidData](err)
		if !isInvalid {
			return prepared, err
		}

		if err := j.checkTaken(invalid.Problems); err != nil {
			return request.Prepared{}, err
		}
		if _, hasPassword := withoutSecrets(input, data); hasPassword {
			return request.Prepared{}, errPasswordAsText
		}
	}

	if j.HasPasswords {
		return request.Prepared{}, errPasswordAsText
	}

	return request.Prepare(to, j.newRequest(c.text+valuesAsText(c.values, fields), c))
}

// withDefaults fills the required fields that have no value, with the request's text or with their defaults.
func withDefaults(values *jsondoc.Value, fields []field, text string) *jsondoc.Value {
	for _, f := range fields {
		if !f.Required || f.IsTag || values.Get(f.Name) != nil {
			continue
		}

		if f.takesRequest() {
			values = values.With(f.Name, jsondoc.NewString(text))
		} else if fallback := f.shape().Annotation("default"); fallback != nil {
			values = values.With(f.Name, fallback)
		}
	}

	return values
}

// withTags gives each union in the data the tag of the variant that its other values fit.
func withTags(data *jsondoc.Value, input *card.Contract) *jsondoc.Value {
	loaded, _ := input.Schema() // One that cannot be used is a finding on the card.
	if loaded == nil {
		return data
	}
	return loaded.ForInput().Shape().WithTags(data, time.Now().Add(limit.ValidationTimeout))
}

// checkTaken returns an error if any problem is with a value that was taken from an earlier step.
func (j *job) checkTaken(problems []schema.Problem) error {
	for _, problem := range problems {
		if reference := j.Take[fieldOf(problem)]; reference != "" {
			return fmt.Errorf("the value taken from %s does not fit: %s", reference, problem)
		}
	}

	return nil
}

// valuesAsText lists values in a paragraph of their own, a line for each. It is empty if there are none.
func valuesAsText(values *jsondoc.Value, fields []field) string {
	if values.Len() == 0 {
		return ""
	}

	text := "\n"
	for _, m := range values.Members() {
		label := m.Key
		if f, ok := findField(fields, m.Key); ok {
			label = f.label()
		}
		text += "\n" + label + ": " + m.Value.Text()
	}

	return text
}
