package request

import (
	"cmp"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// Prepared is a request that is ready for run.Manager to start.
type Prepared struct {
	Setup    run.Setup
	Outgoing run.Outgoing
}

// Prepare picks the request's skill, validates and labels its data, marks its secrets and makes the run's
// setup. It contacts no one, but validation can be slow. Data that breaks its schema, or holds a mask,
// gives an *InvalidData.
func Prepare(to Recipient, r Request) (Prepared, error) {
	delivery := cmp.Or(r.Delivery, run.Stream)
	if delivery == run.Push && !to.Offers(run.Push) {
		return Prepared{}, fault.New(protocol.PushNotSupported, "The card does not offer push notifications")
	}

	if err := r.refuseMasks(); err != nil {
		return Prepared{}, err
	}

	skill, err := r.pickSkill(to)
	if err != nil {
		return Prepared{}, err
	}

	parts, err := r.inputParts(skill)
	if err != nil {
		return Prepared{}, err
	}

	message := protocol.Message{
		TaskID:     r.TaskID,
		ContextID:  r.ContextID,
		Parts:      slices.Concat(parts, r.Attachments),
		Metadata:   withSkillID(r.Metadata, skill),
		Extensions: r.Extensions,
		References: r.References,
	}

	setup := to.Setup(skill, delivery)
	setup.Options = r.Options
	setup.PollInterval = r.PollInterval
	setup.Conversation = r.Conversation

	if len(r.Secrets) > 0 { // They may have been approved for this origin alone.
		setup.Target = setup.Target.WithinOrigin()
	}

	secrets := slices.Concat(r.Secrets, PasswordsOf(to.Card, skill, r.Question).InParts(message.Parts))

	message.Parts, err = r.inToolsForm(message.Parts)
	if err != nil {
		return Prepared{}, err
	}

	outgoing := run.Outgoing{Message: message, RequestMetadata: r.RequestMetadata, Secrets: secrets}
	outgoing.Written = r.asWritten(skill, message.Parts)

	return Prepared{Setup: setup, Outgoing: outgoing}, nil
}

// pickSkill returns nil for a plain message.
func (r *Request) pickSkill(to Recipient) (*card.Skill, error) {
	if r.Skill != "" {
		return FindSkill(to.Card, r.Skill)
	}

	needsSkill := r.HasData() || to.Target.Binding == card.Site
	if needsSkill && !r.NoSkill && len(to.Card.Skills) == 1 {
		return &to.Card.Skills[0], nil
	}

	return nil, nil
}

// inputParts returns the request's parts, with each data part validated and labelled.
func (r *Request) inputParts(skill *card.Skill) ([]protocol.Part, error) {
	parts := slices.Clone(r.Parts)
	for i := range parts {
		part := &parts[i]
		if part.Kind != protocol.DataPart {
			continue
		}

		asked := r.askedFor(skill, part.MediaType)
		if !r.SkipValidation {
			if err := validate(asked.Contract, part.Content); err != nil {
				return nil, err
			}
		}

		label := asked.Answer(jsondoc.NewNull(), r.ByPerson)
		part.MediaType = cmp.Or(part.MediaType, label.MediaType)
		part.Metadata = withLabel(part.Metadata, label.Metadata)
	}

	return parts, nil
}

// askedFor returns what a data part answers: the task's question, or else the skill's input schema.
func (r *Request) askedFor(skill *card.Skill, mediaType string) question.Question {
	switch {
	case r.Question != nil:
		return *r.Question
	case r.TaskID == "" && skill != nil:
		return question.Question{Contract: skill.InputFor(mediaType)}
	default:
		return question.Question{}
	}
}

// withSkillID names the skill in a message's metadata, because the protocol has no field for it.
func withSkillID(metadata string, skill *card.Skill) string {
	if skill == nil || skill.ID == "" {
		return metadata
	}

	object, _ := jsondoc.Parse(metadata) // Empty metadata is nil, to which a member can be added.
	return object.With("skillId", jsondoc.NewString(skill.ID)).String()
}
