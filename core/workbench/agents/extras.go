package agents

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// Extras is what goes with a request's main part, as it was typed.
type Extras struct {
	Attachments []Attachment `json:"attachments,omitempty"`
	Metadata    string       `json:"metadata,omitempty"`
	OutputModes string       `json:"outputModes,omitempty"`
	History     string       `json:"history,omitempty"`
	Extensions  string       `json:"extensions,omitempty"`
	References  string       `json:"references,omitempty"`
	Constraints string       `json:"constraints,omitempty"`
	// Delivery is empty until the user picks one.
	Delivery run.Delivery `json:"delivery,omitempty"`
}

// Attachment is a further part: a text, some JSON, a file's path or a URL.
type Attachment struct {
	Kind  protocol.PartKind `json:"kind"`
	Value string            `json:"value"`
}

func (a Attachment) part() (protocol.Part, error) {
	switch a.Kind {
	case protocol.FilePart:
		return run.FilePart(a.Value, nil)
	case protocol.LinkPart:
		return run.LinkPart(a.Value)
	case protocol.DataPart:
		value, err := jsondoc.Parse(strings.TrimPrefix(a.Value, "\ufeff"))
		if err != nil {
			return protocol.Part{}, fault.New(fault.Usage, "An attached data part is not valid JSON: %v", err)
		}
		return protocol.Part{Kind: a.Kind, Content: value.String()}, nil
	default:
		return protocol.Part{Content: a.Value}, nil
	}
}

func list(text string) []string {
	if items := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }); len(items) > 0 {
		return items
	}
	return nil
}

// AddTo adds the extras to a message that has no metadata yet. It reads the attached files.
func (x Extras) AddTo(m *protocol.Message) (options protocol.Options, err error) {
	for _, attachment := range x.Attachments {
		if strings.TrimSpace(attachment.Value) == "" {
			continue
		}

		part, err := attachment.part()
		if err != nil {
			return options, err
		}

		m.Parts = append(m.Parts, part)
	}

	m.Extensions = list(x.Extensions)
	m.References = list(x.References)
	for mode := range strings.SplitSeq(x.OutputModes, ",") { // A media type may have a space before its parameters.
		mode = strings.TrimSpace(mode)
		if strings.Contains(mode, ";") {
			options.OutputModes = append(options.OutputModes, mode)
		} else {
			options.OutputModes = append(options.OutputModes, list(mode)...)
		}
	}

	var metadataErr, constraintsErr error
	m.Metadata, metadataErr = run.ObjectText("The metadata", x.Metadata)
	options.Constraints, constraintsErr = run.ObjectText("The constraints box", x.Constraints)
	options.HistoryLength, err = run.HistoryLength(x.History)
	return options, errors.Join(metadataErr, constraintsErr, err)
}

// RequestOf returns the request that would send a message again, and how many files it lacks:
// a message holds their bytes, and a request only their paths.
func RequestOf(skillID string, m *protocol.Message, options protocol.Options) (request Request, files int) {
	metadata, _ := jsondoc.Parse(m.Metadata)
	request = Request{SkillID: skillID, Mode: "text", Extras: Extras{
		OutputModes: strings.Join(options.OutputModes, ", "), Extensions: strings.Join(m.Extensions, ", "), References: strings.Join(m.References, ", "),
		Constraints: options.Constraints,
	}}

	metadata = metadata.With("skillId", nil)
	if metadata.Len() > 0 {
		request.Extras.Metadata = metadata.String()
	}
	if options.HistoryLength != nil {
		request.Extras.History = fmt.Sprint(*options.HistoryLength)
	}

	for i, part := range m.Parts {
		switch {
		case part.Kind == protocol.FilePart:
			files++
		case i == 0 && part.Kind == protocol.TextPart:
			request.Text = part.Content
		case i == 0 && part.Kind == protocol.DataPart:
			request.Mode = "form"
			request.MediaType = part.MediaType
			request.Data = jsondoc.Indent(part.Content)
		default:
			request.Extras.Attachments = append(request.Extras.Attachments, Attachment{part.Kind, part.Content})
		}
	}

	return request, files
}
