package team

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/markdown"
)

// DescribeMissing returns a line for each step whose result is missing from the answer. It is nil if none is so far.
func (v *View) DescribeMissing() []string {
	var lines []string
	for i := range v.Steps {
		step := &v.Steps[i]
		if step.IsMissing() {
			line := fmt.Sprintf("%s (%s): %s", step.Title, step.State, step.Note)
			lines = append(lines, strings.TrimSuffix(line, ": "))
		}
	}
	return lines
}

// IsMasked reports whether the answer has secrets masked, and so differs from what the members sent.
func (v *View) IsMasked() bool {
	return slices.ContainsFunc(v.Steps, func(step Progress) bool { return step.Run != nil && step.Run.Snapshot().Masked })
}

// DescribeSource says where a step's part of the answer came from: its skill, endpoint and task.
func (p *Progress) DescribeSource() string {
	if p.Run == nil {
		return ""
	}

	address := secret.Mask(nil).URL(p.Run.Target().URL)
	facts := []string{p.SkillName, address}

	snapshot := p.Run.Snapshot()
	if snapshot.TaskID != "" {
		facts = append(facts, "task "+human.ShortID(snapshot.TaskID))
	}
	if snapshot.Masked {
		facts = append(facts, "secrets masked")
	}

	source := strings.Join(facts, " · ")
	return strings.TrimPrefix(source, " · ") // The step may have no skill.
}

// Markdown returns the merged answer. Nothing that an agent wrote can become a link, an image or
// HTML in it, or change the structure outside that agent's own section.
func (v *View) Markdown() string {
	blocks := []string{
		"# " + markdown.Line(human.Line(v.Request, 200)),
		fmt.Sprintf("*%s · %s*", markdown.Line(v.Team), v.State),
	}

	if missing := v.DescribeMissing(); missing != nil {
		for i := range missing {
			missing[i] = "- " + markdown.Line(missing[i])
		}
		blocks = append(blocks, "**Missing from this answer:**", strings.Join(missing, "\n"))
	}

	for i := range v.Steps {
		blocks = append(blocks, v.Steps[i].markdownBlocks()...)
	}

	return markdown.Document(blocks)
}

// markdownBlocks returns the step's section of the answer.
func (p *Progress) markdownBlocks() []string {
	blocks := []string{"## " + markdown.Line(p.Title)}

	if source := p.DescribeSource(); source != "" {
		blocks = append(blocks, "Source: "+markdown.Code(source))
	}

	if p.Question != "" {
		blocks = append(blocks, markdown.Quote(p.Question))
	}

	if p.State != stateCompleted {
		status := string(p.State) + ": " + markdown.Line(strings.TrimSpace(p.Note))
		blocks = append(blocks, "*"+strings.TrimSuffix(status, ": ")+"*")
	}

	for _, result := range p.Results() {
		for _, part := range result.Parts {
			blocks = append(blocks, markdown.Part(part)...)
		}
	}

	return blocks
}

// ConversationMarkdown returns a whole conversation: each turn's request and summary, and the last answer in full.
// It reads every turn from the store.
func (m *Manager) ConversationMarkdown(id string) (string, error) {
	var documents []string
	for _, turn := range m.Turns(id) {
		r, err := m.Open(turn.ID)
		if err != nil {
			return "", err
		}

		view := r.View()
		documents = append(documents, view.Markdown())
	}

	if documents == nil {
		return "", errNoSuchRun
	}
	return strings.Join(documents, "\n---\n\n"), nil
}
