package request

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// asWritten returns how a request's prepared parts were written, or nil if no variable was put in.
func (r *Request) asWritten(skill *card.Skill, sent []protocol.Part) *run.Written {
	x := r.expansion
	if len(x.texts)+len(x.documents) == 0 {
		return nil
	}

	// The written parts take the same path as those that are sent, so that the two lists stay in step.
	unexpanded := *r
	unexpanded.Parts = x.writtenParts(r.Parts)
	unexpanded.SkipValidation = true

	parts, _ := unexpanded.inputParts(skill) // Only validation can fail.
	parts, _ = r.inToolsForm(slices.Concat(parts, x.writtenParts(r.Attachments)))
	if len(parts) != len(sent) {
		return nil
	}

	written := &run.Written{
		IsTemplate:      true,
		Metadata:        withSkillID(x.writtenJSON(r.Metadata), skill),
		RequestMetadata: x.writtenJSON(r.RequestMetadata),
		Constraints:     x.writtenJSON(r.Options.Constraints),
		Extensions:      mapTexts(r.Extensions, x.writtenText),
		References:      mapTexts(r.References, x.writtenText),
	}

	for i, part := range parts {
		if part == sent[i] {
			continue
		}

		differing := run.WrittenPart{Index: i, IsData: part.Kind == protocol.DataPart, Metadata: part.Metadata}
		if part.Kind != protocol.FilePart {
			differing.Content = part.Content
		}
		written.Parts = append(written.Parts, differing)
	}

	return written
}

func (x expansion) writtenParts(sent []protocol.Part) []protocol.Part {
	parts := slices.Clone(sent)
	for i := range parts {
		part := &parts[i]
		part.Metadata = x.writtenJSON(part.Metadata)

		switch part.Kind {
		case protocol.DataPart:
			part.Content = x.writtenJSON(part.Content)
		case protocol.TextPart, protocol.LinkPart:
			part.Content = x.writtenText(part.Content)
		default: // A file's bytes are never expanded.
		}
	}

	return parts
}

// writtenText escapes a text that was not expanded, such as an inherited one.
func (x expansion) writtenText(sent string) string {
	return cmp.Or(x.texts[sent], variable.Escape(sent))
}

func (x expansion) writtenJSON(sent string) string {
	return cmp.Or(x.documents[sent], variable.EscapeJSON(sent))
}

// inheritAsWritten gives the request each setting that it has none of, as an earlier message had it written, with the
// variables' present values. It leaves out one that uses a variable that is no longer known.
func (r *Request) inheritAsWritten(earlier run.WrittenMessage, skillID string) error {
	if !earlier.IsTemplate || r.expansion.variables == nil {
		return nil
	}

	e := r.newExpander()
	inherit := func(own *string, written string) {
		if *own == "" && r.expansion.canExpand(written) {
			*own = e.json(written)
		}
	}

	inherit(&r.Metadata, withoutSkillID(earlier.Message.Metadata, skillID))
	inherit(&r.RequestMetadata, earlier.RequestMetadata)
	inherit(&r.Options.Constraints, earlier.Constraints)

	extensions := earlier.Message.Extensions
	if r.Extensions == nil && r.expansion.canExpand(strings.Join(extensions, " ")) {
		r.Extensions = mapTexts(extensions, e.text)
	}

	r.Secrets = slices.Concat(r.Secrets, e.Secrets())
	return e.Err()
}

// canExpand reports whether a stored text is whole, and uses only known variables. In JSON, an escaped variable
// counts as used, which errs on the side of what was sent.
func (x expansion) canExpand(written string) bool {
	isUnknown := func(use variable.Use) bool {
		_, err := x.variables.Lookup(use.Name)
		return err != nil
	}

	return !secret.IsMasked(written) && !slices.ContainsFunc(variable.Find(written), isUnknown)
}
