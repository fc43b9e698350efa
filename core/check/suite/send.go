package suite

import (
	"cmp"

	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// toRequest returns the turn's first message, with the variables' values in it.
func (t Turn) toRequest(variables *variable.Set, files fileReader) (request.Request, error) {
	r, err := t.asWritten(files)
	if err != nil {
		return r, err
	}

	r.Skill = t.Skill
	r.Delivery = t.Delivery
	r.Options = protocol.Options{
		OutputModes:   t.OutputModes,
		HistoryLength: t.HistoryLength,
		Constraints:   objectText(t.Constraints),
	}

	return r.Expand(variables)
}

// toAnswer returns the message with the variables' values in it.
func (m Message) toAnswer(variables *variable.Set, files fileReader) (request.Request, error) {
	r, err := m.asWritten(files)
	if err != nil {
		return r, err
	}

	return r.Expand(variables)
}

// asWritten turns validation off, since a case may be meant to break the schema.
func (m Message) asWritten(files fileReader) (request.Request, error) {
	r := request.Request{
		SkipValidation: true,
		Extensions:     m.Extensions,
		References:     m.References,
	}

	if m.Approve != nil {
		r.Decision = request.DecisionOf(bool(*m.Approve))
	}

	// An empty object keeps an answer from carrying the run's.
	if m.Metadata.Value != nil {
		r.Metadata = m.Metadata.String()
	}
	if m.RequestMetadata.Value != nil {
		r.RequestMetadata = m.RequestMetadata.String()
	}

	if m.Text != "" {
		part := request.TextPart(m.Text)
		part.Metadata = objectText(m.PartMetadata.Text)
		r.Parts = append(r.Parts, part)
	}
	if m.Data.Value != nil {
		part := request.DataPart(m.Data.Value)
		part.MediaType = m.MediaType
		part.Metadata = objectText(m.PartMetadata.Data)
		r.Parts = append(r.Parts, part)
	}

	for _, further := range m.FurtherParts() {
		part, err := further.content(files)
		if err != nil {
			return r, err
		}

		part.MediaType = cmp.Or(further.MediaType, part.MediaType)
		part.Metadata = objectText(further.Metadata)
		r.Attachments = append(r.Attachments, part)
	}

	return r, nil
}

func (p Part) content(files fileReader) (protocol.Part, error) {
	switch {
	case p.File != "":
		return files.part(p.File)
	case p.URL != "":
		return request.LinkPart(p.URL)
	case p.Data.Value != nil:
		return request.DataPart(p.Data.Value), nil
	default:
		return request.TextPart(p.Text), nil
	}
}

// objectText returns "" for an object that is absent or empty.
func objectText(object yamldoc.Data) string {
	if object.Len() == 0 {
		return ""
	}

	return object.String()
}
