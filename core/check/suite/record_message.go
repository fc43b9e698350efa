package suite

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

const secretsOmitted = "Its secrets were replaced with " + secret.Masked +
	", and it cannot be sent until you fill them in."

// messageOf keeps the order of the parts. The skill is the one that the turn names.
func (r *recorder) messageOf(written run.WrittenMessage, skillID string) (Message, error) {
	original := &written.Message
	m := Message{
		Metadata:        r.objectOf(original.Metadata),
		RequestMetadata: r.objectOf(written.RequestMetadata),
		Extensions:      original.Extensions,
		References:      r.lastingReferences(original.References),
	}

	if skillID != "" && m.Metadata.Get("skillId").Str() == skillID {
		m.Metadata.Value = m.Metadata.With("skillId", nil)
	}

	var further []Part
	for _, part := range original.Parts {
		if framework.RoleOf(part) == framework.ToolResult {
			r.setToolResult(&m, framework.ReadResult(part))
			continue
		}
		if len(further) == 0 && r.setMainPart(&m, part) {
			continue
		}

		converted, err := r.furtherPartOf(part)
		if err != nil {
			return m, err
		}
		if converted.validate() == nil {
			further = append(further, converted)
		}
	}

	m.SetFurtherParts(further)
	if secret.IsMasked(Case{Turn: Turn{Message: m}}.Value().String()) {
		r.omit(secretsOmitted)
	}

	return m, nil
}

// setMainPart makes a part the message's text or data, if it would then be sent in the same place and form.
func (r *recorder) setMainPart(m *Message, part protocol.Part) (isSet bool) {
	isPlainText := part.Kind == protocol.TextPart && (part.MediaType == "" || part.MediaType == "text/plain")

	switch {
	case m.Data.Value != nil:
		return false

	case isPlainText && m.Text == "":
		m.Text = part.Content
		if m.Text != "" {
			m.PartMetadata.Text.Value = request.OwnMetadata(part)
		}
		return true

	case part.Kind == protocol.DataPart:
		m.Data = r.dataOf(part.Content)
		if m.Data.Value == nil {
			return true
		}

		m.PartMetadata.Data.Value = request.OwnMetadata(part)
		if part.MediaType != "application/json" {
			m.MediaType = part.MediaType
		}
		return true

	default:
		return false
	}
}

// furtherPartOf returns an empty part for one that is left out.
func (r *recorder) furtherPartOf(part protocol.Part) (converted Part, err error) {
	converted = Part{MediaType: part.MediaType, Metadata: r.objectOf(part.Metadata)}

	switch {
	case part.Kind == protocol.DataPart:
		converted.Data = r.dataOf(part.Content)

	case part.Kind == protocol.LinkPart:
		converted.URL = part.Content
		if guessed, _ := request.LinkPart(part.Content); guessed.MediaType == part.MediaType {
			converted.MediaType = ""
		}

	case part.Kind != protocol.FilePart:
		converted.Text = part.Content

	case r.KeepFile == nil:
		r.omit("Its files were left out.")

	case secret.IsMasked(part.Content):
		r.omit("A file that held a secret was left out.")

	default:
		converted.File, err = r.KeepFile(part)
	}

	return converted, err
}

// setToolResult leaves out the call's id, which will be another next time.
func (r *recorder) setToolResult(m *Message, result framework.Result) {
	if approved, isDecision := result.Decision(); isDecision {
		m.Approve = new(Flag(approved))
		return
	}

	m.Data = r.dataOf(result.Value)
}

// dataOf leaves out the passwords, so that the rest can still be sent.
func (r *recorder) dataOf(content string) yamldoc.Value {
	data, _ := jsondoc.Parse(content)
	if secret.IsMasked(content) {
		data = data.Without(func(_ string, value *jsondoc.Value) bool { return value.Str() == secret.Masked })
		r.omit("Its passwords were left out.")
	}

	if data == nil || !CanHold(data) {
		r.omit("Data that YAML cannot hold was left out.")
		return yamldoc.Value{}
	}

	return yamldoc.Value{Value: data}
}

func (r *recorder) objectOf(text string) yamldoc.Data {
	object, _ := jsondoc.Parse(text) // None is nil.
	if object.Kind() != jsondoc.Object || object.Len() == 0 {
		return yamldoc.Data{}
	}

	if secret.IsMasked(text) {
		r.omit(secretsOmitted)
	}

	return yamldoc.Data{Value: object}
}

func (r *recorder) lastingReferences(references []string) Texts {
	var lasting Texts
	for _, id := range references {
		if slices.Contains(r.taskIDs, id) {
			r.omit("Its references to its own earlier tasks were left out.")
		} else {
			lasting = append(lasting, id)
		}
	}

	return lasting
}
