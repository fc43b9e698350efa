package request

import (
	"cmp"
	"maps"
	"slices"

	"a2adesk/core/base/variable"
	"a2adesk/core/spec/protocol"
)

// expansion is what Expand has done to a request.
type expansion struct {
	// variables is nil if there were none, or if Expand has not been called.
	variables *variable.Set
	// texts and documents map what is sent, as plain text and as JSON, to how it was written, where the two differ.
	texts     map[string]string
	documents map[string]string
}

// Expand returns the request with the variables' values put in, and their secrets marked. It may open the keychain.
// The run will remember how the request was written.
//
// It is only for what the user wrote, and comes before Inherit. What an agent said, or what was sent before, must
// never be expanded: it could name a secret.
func (r Request) Expand(variables *variable.Set) (Request, error) {
	r.expansion = expansion{variables: variables}
	e := r.newExpander()

	var partsErr, attachmentsErr error
	r.Parts, partsErr = e.parts(r.Parts)
	r.Attachments, attachmentsErr = e.parts(r.Attachments)

	r.Metadata = e.json(r.Metadata)
	r.RequestMetadata = e.json(r.RequestMetadata)
	r.Options.Constraints = e.json(r.Options.Constraints)
	r.Options.SiteBody = e.json(r.Options.SiteBody)
	r.Extensions = mapTexts(r.Extensions, e.text)
	r.References = mapTexts(r.References, e.text)
	r.Secrets = slices.Concat(r.Secrets, e.Secrets())

	return r, cmp.Or(e.Err(), partsErr, attachmentsErr)
}

// expander notes what it changes in a request's expansion.
type expander struct {
	*variable.Expander
	notes expansion
}

// newExpander gives the request maps of its own, since its copies share them.
func (r *Request) newExpander() expander {
	own := expansion{variables: r.expansion.variables, texts: map[string]string{}, documents: map[string]string{}}
	maps.Copy(own.texts, r.expansion.texts)
	maps.Copy(own.documents, r.expansion.documents)
	r.expansion = own

	return expander{Expander: own.variables.Expander(), notes: own}
}

func (e expander) text(written string) string {
	sent := e.Text(written)
	if sent != written {
		e.notes.texts[sent] = written
	}

	return sent
}

func (e expander) json(written string) string {
	sent := e.JSON(written)
	if sent != written {
		e.notes.documents[sent] = written
	}

	return sent
}

func (e expander) parts(parts []protocol.Part) ([]protocol.Part, error) {
	parts = slices.Clone(parts)
	for i := range parts {
		part := &parts[i]
		part.Metadata = e.json(part.Metadata)

		switch {
		case part.Kind == protocol.DataPart:
			part.Content = e.json(part.Content)

		case part.Kind == protocol.LinkPart && variable.IsUsedIn(part.Content):
			link, err := parseLink(e.text(part.Content), part.Content)
			if err != nil {
				return nil, err
			}

			link.MediaType = cmp.Or(part.MediaType, link.MediaType)
			link.Metadata = part.Metadata
			*part = link

		case part.Kind != protocol.FilePart:
			part.Content = e.text(part.Content)
		}
	}

	return parts, nil
}

// mapTexts keeps an empty list apart from nil.
func mapTexts(texts []string, change func(string) string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = change(text)
	}

	return texts
}
