package request

import (
	"cmp"
	"slices"

	"a2adesk/core/base/variable"
	"a2adesk/core/spec/protocol"
)

// Expand returns the request with the variables' values put in, and their secrets marked. It may open the keychain.
//
// It is only for what the user wrote, and comes before Inherit. What an agent said, or what was sent before, must
// never be expanded: it could name a secret.
func (r Request) Expand(variables *variable.Set) (Request, error) {
	e := variables.Expander()

	var partsErr, attachmentsErr error
	r.Parts, partsErr = expandParts(e, r.Parts)
	r.Attachments, attachmentsErr = expandParts(e, r.Attachments)

	r.Metadata = e.JSON(r.Metadata)
	r.RequestMetadata = e.JSON(r.RequestMetadata)
	r.Options.Constraints = e.JSON(r.Options.Constraints)
	r.Options.SiteBody = e.JSON(r.Options.SiteBody)
	r.Extensions = expandTexts(e, r.Extensions)
	r.References = expandTexts(e, r.References)
	r.Secrets = slices.Concat(r.Secrets, e.Secrets())

	return r, cmp.Or(e.Err(), partsErr, attachmentsErr)
}

func expandParts(e *variable.Expander, parts []protocol.Part) ([]protocol.Part, error) {
	parts = slices.Clone(parts)
	for i := range parts {
		part := &parts[i]
		part.Metadata = e.JSON(part.Metadata)

		switch {
		case part.Kind == protocol.TextPart:
			part.Content = e.Text(part.Content)

		case part.Kind == protocol.DataPart:
			part.Content = e.JSON(part.Content)

		case part.Kind == protocol.LinkPart && variable.IsUsedIn(part.Content):
			link, err := parseLink(e.Text(part.Content), part.Content)
			if err != nil {
				return nil, err
			}

			link.Metadata = part.Metadata
			*part = link
		}
	}

	return parts, nil
}

// expandTexts keeps an empty list apart from nil.
func expandTexts(e *variable.Expander, texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = e.Text(text)
	}

	return texts
}
