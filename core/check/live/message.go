package live

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema/sample"
)

// greeting is sent to an agent whose card offers nothing that looks harmless.
const greeting = "Hello. This is a test of the protocol, and asks for no action."

// maxCandidates is how many messages are tried in the search for one that starts a task.
const maxCandidates = 3

var (
	actionVerb = regexp.MustCompile(`(?i)\b(add|approve|book|buy|call|cancel|charge|create|delete|deploy|e-?mail|` +
		`enroll?|execute|hold|log|onboard|open|order|pay|post|prepare|publish|purchase|refund|remove|reserve|` +
		`reset|restart|run|schedule|sell|send|set|submit|trade|transfer|update|write)\b`)
	queryVerb = regexp.MustCompile(
		`(?i)\b(check|describe|echo|find|forecast|get|list|look|query|read|search|show|track)\b`)
)

// candidateMessages returns the messages worth trying, best first. There is always at least one.
func candidateMessages(s *session) []protocol.Message {
	chosenSkill := s.card().Skill(s.SkillID)
	if s.Text != "" || s.Data != nil {
		return []protocol.Message{messageFromOptions(s.Options, chosenSkill)}
	}

	var candidates []protocol.Message
	if chosenSkill != nil && s.SkillID != "" {
		candidates = messagesForSkill(*chosenSkill, s.target.Binding, chosenSkill.Examples)
	} else {
		for _, skill := range harmlessSkills(s.card().Skills) {
			if len(candidates) >= maxCandidates {
				break
			}

			harmlessExamples := slices.DeleteFunc(slices.Clone(skill.Examples), actionVerb.MatchString)
			candidates = append(candidates, messagesForSkill(skill, s.target.Binding, harmlessExamples)...)
		}
	}

	if len(candidates) == 0 {
		return []protocol.Message{newMessage(s.SkillID, protocol.Part{Content: greeting})}
	}

	return candidates[:min(len(candidates), maxCandidates)]
}

// harmlessSkills leaves out the skills that are named like an action, and puts first those named like a query.
func harmlessSkills(skills []card.Skill) []card.Skill {
	var queries, others []card.Skill
	for _, skill := range skills {
		if isAction(skill) {
			continue
		}

		if queryVerb.MatchString(skillTitle(skill)) {
			queries = append(queries, skill)
		} else {
			others = append(others, skill)
		}
	}

	return append(queries, others...)
}

func isAction(skill card.Skill) bool { return actionVerb.MatchString(skillTitle(skill)) }

func skillTitle(skill card.Skill) string { return human.Label(skill.ID) + " " + skill.Name }

// messageFromOptions builds the message that the user gave. The skill may be nil.
func messageFromOptions(options Options, skill *card.Skill) protocol.Message {
	var parts []protocol.Part
	if options.Text != "" {
		parts = append(parts, protocol.Part{Content: options.Text})
	}

	if options.Data != nil {
		var contract *card.Contract
		if skill != nil {
			contract = skill.Input
		}
		parts = append(parts, contract.Part(options.Data))
	}

	return newMessage(options.SkillID, parts...)
}

// messagesForSkill prefers the author's examples to a generated sample, which fits the schema but may make no sense.
func messagesForSkill(skill card.Skill, binding card.Binding, examples []string) []protocol.Message {
	isText := func(mode string) bool { return strings.HasPrefix(mode, "text") }
	acceptsText := binding != card.Site && slices.ContainsFunc(skill.InputModes, isText)

	var messages []protocol.Message
	if acceptsText || !skill.Input.IsEnforced() {
		for _, example := range examples {
			messages = append(messages, newMessage(skill.ID, protocol.Part{Content: example}))
		}
	}
	if len(messages) > 0 {
		return messages
	}

	inputSchema, _ := skill.Input.Schema()
	if inputSchema == nil {
		return nil
	}

	value, err := sample.Generate(inputSchema, 0, time.Now())
	if err != nil {
		return nil
	}

	return []protocol.Message{newMessage(skill.ID, skill.Input.Part(value))}
}

func newMessage(skillID string, parts ...protocol.Part) protocol.Message {
	return protocol.Message{FromUser: true, Parts: parts, Metadata: skillMetadata(skillID)}
}

func skillMetadata(skillID string) string {
	if skillID == "" {
		return ""
	}
	return jsondoc.NewObject(stringMember("skillId", skillID)).String()
}
