package request

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
)

// Mirrored is a request's message, made ready for a second conversation.
type Mirrored struct {
	// Request has only the input and the skill. The context, metadata, extensions and delivery are left for the
	// second conversation to fill in with its own.
	Request Request
	// MissingSkill is the skill that was left out because the second agent lacks it, if any.
	MissingSkill string
}

// Mirror copies the message of a request that went to one agent, for another or the same one. The mask has the
// first agent's credentials. It refuses what must not or cannot go: the answer to a task's question, data for a
// skill that the second agent lacks, and a secret that was meant for the first. It may load schemas.
func Mirror(r Request, from, to Recipient, credentials secret.Mask) (Mirrored, error) {
	if r.TaskID != "" || r.Question != nil || r.Decision != NoDecision {
		return Mirrored{}, fault.New(fault.Usage, "An answer goes only to the task that asked for it")
	}

	skill, err := r.pickSkill(from)
	if err != nil {
		return Mirrored{}, err
	}

	message := Request{NoSkill: true, Parts: slices.Clone(r.Parts), Attachments: slices.Clone(r.Attachments)}
	mirrored := Mirrored{Request: message}

	if from.ID == to.ID {
		mirrored.Request.Secrets = r.Secrets
	} else if r.holdsSecret(PasswordsOf(from.Card, skill, nil), credentials) {
		return Mirrored{}, fault.New(fault.Usage, "The message holds a password or a credential").
			WithHint("To give it to this agent too, send it from this side.")
	}

	switch {
	case skill == nil || skill.ID == "":
	case to.Card.Skill(skill.ID) != nil:
		mirrored.Request.Skill = skill.ID
		mirrored.Request.NoSkill = false
	case r.HasData():
		return Mirrored{}, fault.New(fault.Usage, "The data is for the skill %q, which this agent lacks", skill.ID).
			WithHint(SkillsHint(to.Card))
	default:
		mirrored.MissingSkill = skill.ID
	}

	return mirrored, nil
}

// holdsSecret reports whether any of the request's parts has something that would be masked.
func (r *Request) holdsSecret(passwords Passwords, credentials secret.Mask) bool {
	parts := slices.Concat(r.Parts, r.Attachments)
	mask := credentials.With(r.Secrets...)

	hasPassword := slices.ContainsFunc(passwords.InParts(parts), func(text string) bool { return text != "" })

	return hasPassword || slices.ContainsFunc(parts, func(part protocol.Part) bool {
		return maskedContent(part, mask) != part.Content || mask.Data(part.Metadata) != part.Metadata
	})
}

// maskedContent looks only for known secrets in a file or a link, since a signed link is there to be followed.
func maskedContent(part protocol.Part, mask secret.Mask) string {
	switch part.Kind {
	case protocol.TextPart:
		return mask.Text(part.Content)
	case protocol.DataPart:
		return mask.Data(part.Content)
	default:
		return mask.ApplyKnown(part.Content)
	}
}
