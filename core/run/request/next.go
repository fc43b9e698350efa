package request

import (
	"cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
)

// NoMetadata keeps a request from inheriting metadata.
const NoMetadata = "{}"

// MaskedMetadata is the error for a request that follows a stored run whose metadata held secrets.
// The request can be sent once it has that metadata of its own.
type MaskedMetadata struct {
	// Metadata is the run's, with its masks.
	Metadata string
	// OfMessage is set if it is the message's metadata, and not the request's.
	OfMessage bool
}

func (e *MaskedMetadata) Error() string { return e.Unwrap().Error() }

// Unwrap returns the fault to show to the user.
func (e *MaskedMetadata) Unwrap() error {
	name := "request metadata"
	if e.OfMessage {
		name = "message metadata"
	}

	return fault.New(fault.Usage, "The run's %s held a secret, which was not stored", name).
		WithHint("Give the " + name + " again.")
}

// Replace returns a request with metadata in place of that which was masked.
func (e *MaskedMetadata) Replace(r Request, metadata string) Request {
	if e.OfMessage {
		r.Metadata = metadata
	} else {
		r.RequestMetadata = metadata
	}

	return r
}

// Inherit makes a request the turn after a run's last. It gets the run's conversation and context, and each setting
// that it has none of: the skill, both kinds of metadata, the extensions, the delivery and the options. To have none,
// it sets NoSkill, NoMetadata or an empty list. It may read the store.
//
// If the request has been expanded, what was written with variables gets their present values.
// Metadata that has lost a secret gives a *MaskedMetadata. The request is then filled in too, with the masks.
func Inherit(earlier *run.Run, r Request) (Request, error) {
	setup := &earlier.Setup

	last, isMaskedCopy, err := earlier.LastMessage()
	if err != nil {
		return r, err
	}
	requestMetadata, lacksSecrets := earlier.RequestMetadata()

	if err := r.inheritAsWritten(earlier.LastAsWritten(&last), setup.SkillID); err != nil {
		return r, err
	}
	own := r

	r.Conversation = cmp.Or(r.Conversation, earlier.ConversationKey())
	r.ContextID = cmp.Or(r.ContextID, earlier.UnmaskedTotals().ContextID)
	r.Metadata = inheritMetadata(r.Metadata, withoutSkillID(last.Metadata, setup.SkillID))
	r.RequestMetadata = inheritMetadata(r.RequestMetadata, requestMetadata)

	if !r.NoSkill {
		r.Skill = cmp.Or(r.Skill, setup.SkillID, setup.Skill)
	}
	if r.Extensions == nil {
		r.Extensions = last.Extensions
	}
	r.inheritDelivery(setup)

	switch {
	case own.RequestMetadata == "" && lacksSecrets:
		return r, &MaskedMetadata{Metadata: r.RequestMetadata}
	case own.Metadata == "" && isMaskedCopy && secret.IsMasked(r.Metadata):
		return r, &MaskedMetadata{Metadata: r.Metadata, OfMessage: true}
	default:
		return r, nil
	}
}

func inheritMetadata(own, inherited string) string {
	if own == NoMetadata {
		return ""
	}

	return cmp.Or(own, inherited)
}

// inheritDelivery leaves out a site agent's body, which was the whole of the earlier message.
func (r *Request) inheritDelivery(setup *run.Setup) {
	r.Delivery = cmp.Or(r.Delivery, setup.Delivery)
	r.PollInterval = cmp.Or(r.PollInterval, setup.PollInterval)

	options := &r.Options
	options.HistoryLength = cmp.Or(options.HistoryLength, setup.Options.HistoryLength)
	options.FileBytes = cmp.Or(options.FileBytes, setup.Options.FileBytes)
	options.Constraints = cmp.Or(options.Constraints, setup.Options.Constraints)

	if options.OutputModes == nil {
		options.OutputModes = setup.Options.OutputModes
	}
}

// withoutSkillID undoes withSkillID, so that the next turn can ask for another skill, or for none.
func withoutSkillID(metadata, skillID string) string {
	object, _ := jsondoc.Parse(metadata) // Empty metadata is nil.
	if skillID != "" && object.Get("skillId").Str() == skillID {
		object = object.With("skillId", nil)
	}

	if object.Len() == 0 {
		return ""
	}
	return object.String()
}
