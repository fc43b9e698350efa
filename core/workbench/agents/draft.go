package agents

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// Draft is a request as it was typed in the composer, which may be unfinished or broken.
type Draft struct {
	// Name is set for a saved request.
	Name    string `json:"name,omitempty"`
	SkillID string `json:"skillId"`
	// MediaType picks one of the skill's other input schemas, if it is not empty.
	MediaType string `json:"mediaType,omitempty"`
	// Mode is the editor in use: form, json or text.
	Mode string `json:"mode"`
	// Data is JSON as it was typed.
	Data string `json:"data,omitempty"`
	// Typed holds the text of the form's fields that could not be understood, by pointer.
	Typed  map[string]string `json:"typed,omitempty"`
	Text   string            `json:"text,omitempty"`
	Extras Extras            `json:"extras,omitzero"`
}

// DraftOf returns the draft that would send a run's first message again, and how many files it lacks:
// a message holds their bytes, and a draft only their paths.
func DraftOf(setup run.Setup, message *protocol.Message) (draft Draft, files int) {
	options := setup.Options

	draft = Draft{SkillID: setup.SkillID, Mode: "text"}
	draft.Extras = Extras{
		RequestMetadata: setup.RequestMetadata,
		OutputModes:     strings.Join(options.OutputModes, ", "),
		Extensions:      strings.Join(message.Extensions, ", "),
		References:      strings.Join(message.References, ", "),
		Constraints:     options.Constraints,
	}

	metadata, _ := jsondoc.Parse(message.Metadata)
	if own := metadata.With("skillId", nil); own.Len() > 0 {
		draft.Extras.Metadata = own.String()
	}
	if options.HistoryLength != nil {
		draft.Extras.History = strconv.Itoa(*options.HistoryLength)
	}

	for i, part := range message.Parts {
		partMetadata := ""
		if own := request.OwnMetadata(part); own != nil {
			partMetadata = own.String()
		}

		switch {
		case part.Kind == protocol.FilePart:
			files++
		case i == 0 && part.Kind == protocol.TextPart:
			draft.Text = part.Content
			draft.Extras.PartMetadata = partMetadata
		case i == 0 && part.Kind == protocol.DataPart:
			draft.Mode = "form"
			draft.MediaType = part.MediaType
			draft.Data = jsondoc.Indent(part.Content)
			draft.Extras.PartMetadata = partMetadata
		default:
			attachment := Attachment{Kind: part.Kind, Value: part.Content, Metadata: partMetadata}
			draft.Extras.Attachments = append(draft.Extras.Attachments, attachment)
		}
	}

	return draft, files
}

// WithoutPasswords returns a copy of the draft that is fit to be stored. The passwords in its data are left out,
// and every other secret is masked.
// A password cannot be found in broken JSON, so that is refused if it could hold one.
func (d Draft) WithoutPasswords(passwords request.Passwords) (Draft, error) {
	data, removed, err := removePasswords(d.Data, passwords)
	if err != nil {
		return Draft{}, err
	}

	d.Data = data
	d.Typed = maps.Clone(d.Typed)
	for pointer := range removed {
		delete(d.Typed, pointer)
	}

	d.Extras.Attachments = slices.Clone(d.Extras.Attachments)
	for i, attachment := range d.Extras.Attachments {
		if attachment.Kind != protocol.DataPart {
			continue
		}

		d.Extras.Attachments[i].Value, _, err = removePasswords(attachment.Value, passwords)
		if err != nil {
			return Draft{}, err
		}
	}

	d.Extras.maskMetadata(secret.Mask(nil).With(slices.Collect(maps.Values(removed))...))

	return d.masked(passwords), nil
}

// maskMetadata changes the slice of attachments, which must be the extras' own.
func (x *Extras) maskMetadata(mask secret.Mask) {
	texts := []*string{&x.Metadata, &x.PartMetadata, &x.RequestMetadata}
	for i := range x.Attachments {
		texts = append(texts, &x.Attachments[i].Metadata)
	}

	for _, text := range texts {
		*text = mask.Data(*text)

		if _, err := parseTyped(*text); err != nil { // It may lack its quotes, as in `token: abc123`.
			*text = mask.Text(*text)
		}
	}
}

// masked changes the draft's maps and slices, which must be its own.
func (d Draft) masked(passwords request.Passwords) Draft {
	mask := secret.Mask(nil)
	maskText := func(text string) string { return mask.With(passwords.InText(text)...).Text(text) }

	d.Text = maskText(d.Text)
	d.Data = mask.Data(d.Data)
	d.Extras.Constraints = mask.Data(d.Extras.Constraints)

	maps.DeleteFunc(d.Typed, func(pointer, _ string) bool { return secret.IsCredential(path.Base(pointer)) })
	for pointer, text := range d.Typed {
		d.Typed[pointer] = mask.Text(text)
	}

	for i := range d.Extras.Attachments {
		attachment := &d.Extras.Attachments[i]
		switch attachment.Kind {
		case protocol.DataPart:
			attachment.Value = mask.Data(attachment.Value)
		case protocol.TextPart, protocol.LinkPart:
			attachment.Value = maskText(attachment.Value)
		default: // A file is stored by its path.
		}
	}

	return d
}

// removePasswords returns typed JSON without its passwords, and those passwords by their pointers.
func removePasswords(text string, passwords request.Passwords) (string, map[string]string, error) {
	if strings.TrimSpace(text) == "" || !passwords.Possible() {
		return text, nil, nil
	}

	data, err := parseTyped(text)
	if err != nil {
		const format = "Not saved, because a password cannot be kept out of broken JSON: %v"
		return "", nil, fault.New(fault.Usage, format, err)
	}

	return passwords.RemoveFrom(data).Indented(), passwords.In(data), nil
}

// parseTyped parses JSON that may have been pasted with a byte order mark.
func parseTyped(text string) (*jsondoc.Value, error) {
	return jsondoc.Parse(strings.TrimPrefix(text, "\ufeff"))
}
