package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/markdown"
	"a2adesk/core/spec/protocol"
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

// Notices says, a sentence each, what the user would miss otherwise: that the request fits nobody, the parts of it
// that nobody took, and any earlier follow-up that a member's result does not reflect.
func (v *View) Notices() []string {
	var notices []string
	if v.FitsNobody {
		notice := NobodyFits + "."
		if v.Count((*Progress).IsKept) > 0 {
			notice += " The last answer stands."
		}
		notices = append(notices, notice+" The members are "+human.Line(strings.Join(v.Members, ", "), 300)+".")
	}

	for _, part := range v.Unclaimed {
		if !v.FitsNobody || part.Fitting != nil {
			notices = append(notices, part.String())
		}
	}

	for i := range v.Steps {
		if step := &v.Steps[i]; step.unheard != "" {
			const format = "%s failed to do “%s” earlier, and has not been asked that again."
			notices = append(notices, fmt.Sprintf(format, step.Title, human.Line(step.unheard, 120)))
		}
	}

	return notices
}

// Markdown returns the merged answer: the leading one if there is one, and then each member's. Nothing that an agent
// wrote can become a link, an image or HTML in it, or change the structure outside that agent's own section.
func (v *View) Markdown() string { return markdown.Document(v.markdownBlocks()) }

func (v *View) markdownBlocks() []string {
	blocks := v.headingBlocks()

	lead := v.Lead()
	if lead != nil {
		blocks = append(blocks, lead.markdownBlocks(lead.IsFinal)...)
	}

	for i := range v.Steps {
		if step := &v.Steps[i]; step != lead && step.Role != Left {
			blocks = append(blocks, step.markdownBlocks(lead != nil && lead.IsFinal)...)
		}
	}

	return blocks
}

// headingBlocks returns the request, how its turn stands, and what is missing.
func (v *View) headingBlocks() []string {
	standing := fmt.Sprintf("%s · %s", markdown.Line(v.Team), v.State)
	if v.Turn > 1 {
		standing += fmt.Sprint(" · turn ", v.Turn)
	}

	title := cmp.Or(human.Line(v.Request, 200), "New values")
	blocks := []string{"# " + markdown.Line(title), "*" + standing + "*"}

	for _, notice := range v.Notices() {
		blocks = append(blocks, markdown.Line(notice))
	}

	if missing := v.DescribeMissing(); missing != nil {
		for i := range missing {
			missing[i] = "- " + markdown.Line(missing[i])
		}
		blocks = append(blocks, "**Missing from this answer:**", strings.Join(missing, "\n"))
	}

	return blocks
}

// markdownBlocks returns the step's section of the answer. If the results have been put together for a reader,
// the data of a step that also has words is left out.
func (p *Progress) markdownBlocks(isSummedUp bool) []string {
	blocks := []string{"## " + markdown.Line(p.Title)}

	if p.IsKept() {
		blocks = append(blocks, fmt.Sprintf("*Kept from turn %d*", p.KeptFrom))
	}
	if p.Question != "" {
		blocks = append(blocks, markdown.Quote(p.Question))
	}

	if p.State != stateCompleted {
		status := string(p.State) + ": " + markdown.Line(strings.TrimSpace(p.Note))
		blocks = append(blocks, "*"+strings.TrimSuffix(status, ": ")+"*")
	}

	output := p.maskedOutput()
	skipsData := isSummedUp && output.Text() != ""
	for _, part := range output.Parts() {
		if part.Kind != protocol.DataPart || !skipsData {
			blocks = append(blocks, markdown.Part(part)...)
		}
	}

	return blocks
}

// sourceBlocks returns a fold that says where each part of the answer came from.
func (v *View) sourceBlocks() []string {
	var items []string
	for i := range v.Steps {
		if source := v.Steps[i].DescribeSource(); source != "" {
			items = append(items, "- "+markdown.Line(v.Steps[i].Title)+": "+markdown.Code(source))
		}
	}

	if items == nil {
		return nil
	}
	return []string{"<details><summary>Sources</summary>", strings.Join(items, "\n"), "</details>"}
}

// ConversationMarkdown returns a whole conversation: the last turn's answer, and then each turn before it with the
// results that were new in it. It reads every turn from the store.
func (m *Manager) ConversationMarkdown(id string) (string, error) {
	turns := m.Turns(id)
	if turns == nil {
		return "", errNoSuchRun
	}

	var blocks []string
	for i, turn := range slices.Concat(turns[len(turns)-1:], turns[:len(turns)-1]) {
		r, err := m.Open(turn.ID)
		if err != nil {
			return "", err
		}

		view := r.View()
		switch i {
		case 0:
			blocks = slices.Concat(view.markdownBlocks(), view.sourceBlocks())
			continue
		case 1:
			blocks = append(blocks, "---", "**The turns before this one, from the first:**")
		}

		view.Steps = slices.DeleteFunc(view.Steps, func(step Progress) bool { return step.IsKept() })
		blocks = append(append(blocks, view.markdownBlocks()...), view.sourceBlocks()...)
	}

	return markdown.Document(blocks), nil
}
