package run

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// maxTitleValues is how many of a message's data values go into a title.
const maxTitleValues = 3

// Outgoing is a message to send.
type Outgoing struct {
	Message protocol.Message
	// RequestMetadata is a JSON object that goes beside the message, or empty.
	RequestMetadata string
	// Secrets are values in the message that must not be recorded, even if the agent echoes them.
	Secrets []string
	// Written is nil unless variables were put in.
	Written *Written
}

// ExtensionsFor returns the extensions to activate for the message: those of its target, and then its own.
func (o *Outgoing) ExtensionsFor(target client.Target) []string {
	all := slices.Clone(target.Extensions)
	for _, extension := range o.Message.Extensions {
		if !slices.Contains(all, extension) {
			all = append(all, extension)
		}
	}

	return all
}

// LastMessage returns the last message that was sent, which is empty if there was none. Unless this process sent it,
// it is read from the store, and is a masked copy.
func (r *Run) LastMessage() (message protocol.Message, isMaskedCopy bool, err error) {
	r.mu.Lock()
	sent := r.lastSent.Message
	r.mu.Unlock()

	if sent.Parts != nil {
		return sent, false, nil
	}

	turns := r.Turns()
	stored, err := r.MessageOf(turns[len(turns)-1])
	if stored != nil {
		message = *stored
	}

	return message, true, err
}

// RequestMetadata returns the request metadata that the run's next message should carry: that of its last one.
// If the run was read from the store, and that copy holds a mask, lacksSecrets is set and it must not be sent.
func (r *Run) RequestMetadata() (metadata string, lacksSecrets bool) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.lastSent.RequestMetadata != "" {
		return r.lastSent.RequestMetadata, false
	}

	return r.Setup.RequestMetadata, secret.IsMasked(r.Setup.RequestMetadata)
}

// titleOf names a run after its message's text, or else the first few values of its data.
func titleOf(out Outgoing, mask secret.Mask) string {
	if text := out.Message.Text(); text != "" {
		return mask.Text(text)
	}

	var values []string
	for _, part := range out.Message.Parts {
		if part.Kind != protocol.DataPart {
			if len(values) == 0 {
				return answer.Summarise([]protocol.Part{maskedLink(part, mask)})
			}
			break
		}

		data, _ := jsondoc.Parse(mask.Data(part.Content))
		for _, member := range data.EachMember {
			kind := member.Kind()
			isStringOrNumber := kind == jsondoc.String || kind == jsondoc.Number
			if isStringOrNumber && len(values) < maxTitleValues {
				values = append(values, mask.Text(member.Text()))
			}
		}
	}

	return cmp.Or(strings.Join(values, ", "), "Data")
}

func maskedLink(part protocol.Part, mask secret.Mask) protocol.Part {
	if part.Kind == protocol.LinkPart {
		part.Content = mask.URL(part.Content)
	}

	return part
}
