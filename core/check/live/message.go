package live

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// greeting goes to an agent whose card offers nothing that looks harmless.
const greeting = "Hello. This is a test of the protocol, and asks for no action."

// maxDrafts is how many messages are tried in looking for one that starts a task.
const maxDrafts = 3

var (
	acting = regexp.MustCompile(`(?i)\b(add|approve|book|buy|call|cancel|charge|create|delete|deploy|e-?mail|enroll?|execute|hold|log|onboard|open|order|` +
		`pay|post|prepare|publish|purchase|refund|remove|reserve|reset|restart|run|schedule|sell|send|set|submit|trade|transfer|update|write)\b`)
	reading = regexp.MustCompile(`(?i)\b(check|describe|echo|find|forecast|get|list|look|query|read|search|show|track)\b`)
)

func titleOf(skill card.Skill) string { return human.Label(skill.ID) + " " + skill.Name }

// drafts returns the messages worth trying, the best first.
func (s *session) drafts() (drafts []protocol.Message) {
	named := s.card().Skill(s.SkillID)
	switch {
	case s.Text != "" || s.Data != nil:
		return []protocol.Message{s.given(named)}
	case named != nil && s.SkillID != "":
		drafts = s.draftsFor(*named, func(string) bool { return false })
	default:
		for _, skill := range harmless(s.card().Skills) {
			if len(drafts) < maxDrafts {
				drafts = append(drafts, s.draftsFor(skill, acting.MatchString)...)
			}
		}
	}

	if len(drafts) == 0 {
		return []protocol.Message{draft(s.SkillID, protocol.Part{Content: greeting})}
	}

	return drafts[:min(len(drafts), maxDrafts)]
}

// harmless leaves out the skills that are named like an action, and puts first those named like a query.
func harmless(skills []card.Skill) []card.Skill {
	var queries, others []card.Skill
	for _, skill := range skills {
		if title := titleOf(skill); acting.MatchString(title) {
			continue
		} else if reading.MatchString(title) {
			queries = append(queries, skill)
		} else {
			others = append(others, skill)
		}
	}

	return append(queries, others...)
}

func (s *session) given(skill *card.Skill) protocol.Message {
	var parts []protocol.Part
	if s.Text != "" {
		parts = append(parts, protocol.Part{Content: s.Text})
	}

	if s.Data != nil {
		var contract *card.Contract
		if skill != nil {
			contract = skill.Input
		}
		parts = append(parts, contract.Part(s.Data))
	}

	return draft(s.SkillID, parts...)
}

// draftsFor prefers the author's examples to a sample, which knows the schema but not what makes sense.
func (s *session) draftsFor(skill card.Skill, shunned func(string) bool) (drafts []protocol.Message) {
	takesText := s.target.Binding != card.Site && slices.ContainsFunc(skill.InputModes, func(mode string) bool { return strings.HasPrefix(mode, "text") })
	for _, example := range skill.Examples {
		if (takesText || !skill.Input.Binding()) && !shunned(example) {
			drafts = append(drafts, draft(skill.ID, protocol.Part{Content: example}))
		}
	}

	if loaded, _ := skill.Input.Schema(); loaded != nil && len(drafts) == 0 {
		if sample, err := loaded.Sample(0, time.Now()); err == nil {
			drafts = append(drafts, draft(skill.ID, skill.Input.Part(sample)))
		}
	}

	return drafts
}

func draft(skillID string, parts ...protocol.Part) protocol.Message {
	message := protocol.Message{FromUser: true, Parts: parts}
	if skillID != "" {
		message.Metadata = jsondoc.NewObject(jsondoc.Pair("skillId", jsondoc.NewString(skillID))).String()
	}
	return message
}

// sending sends a draft under a new id, and does not wait for its task.
func sending(message protocol.Message) question {
	message.ID = uuid.NewString()
	return question{Call: protocol.Call{Operation: protocol.Send, Message: message, ReturnImmediately: true}}
}
