package team

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// Reference names a value in a step's result: the step's id, then a JSON pointer into its data, as in
// flights/flights/0/arrives. The id alone means all its data or, if it has none, its text.
type Reference string

// These can be used instead of a pointer into the data.
const (
	textPointer  = "/$text"
	statePointer = "/$state"
)

// StepID returns the step's id.
func (r Reference) StepID() string {
	id, _, _ := strings.Cut(strings.TrimSpace(string(r)), "/")
	return id
}

// pointer returns what follows the step's id.
func (r Reference) pointer() string {
	text := strings.TrimSpace(string(r))
	return strings.TrimPrefix(text, r.StepID())
}

// resolve returns the true value in a step's result, or nil, and the secrets that are in it.
func (r Reference) resolve(step *Progress) (value *jsondoc.Value, secrets []string, err error) {
	if r.pointer() == statePointer {
		return jsondoc.NewString(string(step.State)), nil, nil
	}

	value = r.findIn(step.unmaskedOutput())
	if value == nil || (step.Run != nil && !step.Run.Snapshot().Masked) {
		return value, nil, nil
	}

	text := value.Text()
	if step.hasOnlyMaskedCopy() && secret.IsMasked(text) {
		return nil, nil, errOnlyMaskedCopy
	}

	secrets = secret.HiddenIn(value, r.findIn(step.maskedOutput()))
	if step.Run != nil { // Masking may have broken JSON that was sent as text.
		secrets = append(secrets, secret.HiddenIn(value, step.Run.Mask().Value(value))...)
	}

	return value, secrets, nil
}

// findIn returns the value in an answer, or nil. If several parts have a value there, the last one counts.
func (r Reference) findIn(output answer.Answer) *jsondoc.Value {
	pointer := r.pointer()

	var found *jsondoc.Value
	for _, part := range output.Parts() {
		if value := dataOf(part).At(pointer); value != nil {
			found = value
		}
	}

	wantsText := pointer == textPointer || (pointer == "" && found == nil)
	if text := output.Text(); wantsText && text != "" {
		return jsondoc.NewString(text)
	}

	return found
}

// dataOf returns the JSON of a data part, or of a text part that is a non-empty object or array. Otherwise it is nil.
func dataOf(part protocol.Part) *jsondoc.Value {
	if part.Kind != protocol.DataPart && part.Kind != protocol.TextPart {
		return nil
	}

	data, _ := jsondoc.Parse(part.Content)
	if part.Kind == protocol.TextPart && data.Len() == 0 {
		return nil
	}

	return data
}
