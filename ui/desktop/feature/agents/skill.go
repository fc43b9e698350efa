package agents

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// detailPane is the right side of the card tab. Its content is built in the background.
type detailPane struct {
	*kit.Scroll
	body *kit.Box
	jobs loop.Queue
}

func newDetailPane() *detailPane {
	body := kit.Column(0).Pad(20, 14)
	return &detailPane{Scroll: kit.NewScroll(body), body: body}
}

func (d *detailPane) show(build func() kit.View) {
	d.jobs.Replace(func(context.Context) func() {
		view := build()
		return func() { d.body.Set(view) }
	})
}

func rawCardView(doc *jsondoc.Value) kit.View {
	text := doc.Indented()
	outcome := kit.Column(0)

	header := kit.Row(12,
		kit.Grow(kit.NewLabel("Raw card", theme.Heading)),
		kit.NewButton(kit.Link, "Copy", func() { kit.Copy(text) }),
		content.SaveButton(kit.Link, "agent-card.json", func() string { return text + "\n" }, outcome),
	).WithMinHeight(theme.ControlHeight)

	return kit.Column(10, header, outcome, content.JSON(text))
}

// skillPane builds the view of one skill.
type skillPane struct {
	host     Host
	registry *saved.Registry
	agentID  string
	skill    card.Skill
	// requirements describes the skill's own security requirements, if it has any.
	requirements string
}

func (p skillPane) build() kit.View {
	skill := p.skill
	header := kit.Row(theme.Spacing,
		kit.NewLabel(skill.Name, theme.Heading),
		kit.Grow(kit.NewLabel(skill.ID, theme.ID)),
		kit.NewButton(kit.Primary, "Compose", func() { p.host.Compose(skill.ID, "") }),
	)

	column := kit.Column(6, header)
	if skill.Description != "" {
		column.Add(kit.NewText(human.Line(skill.Description, 4000), theme.Body))
	}
	if p.requirements != "" {
		column.Add(kit.NewText(human.Line("Needs sign-in: "+p.requirements, 600), theme.MutedBody))
	}
	column.Add(p.tagsView(), p.examplesView())

	attachInput := p.attachButton(skill.Input, func(s *saved.Schemas, doc *jsondoc.Value) { s.Input = doc })
	column.Add(p.schemaSection("Input", skill.Input, skill.InputModes, attachInput))
	for _, other := range skill.OtherInputs {
		column.Add(p.schemaSection("Or input", other, nil, nil))
	}

	attachOutput := p.attachButton(skill.Output, func(s *saved.Schemas, doc *jsondoc.Value) { s.Output = doc })
	column.Add(p.schemaSection("Output", skill.Output, skill.OutputModes, attachOutput))
	for _, other := range skill.OtherOutputs {
		column.Add(p.schemaSection("Or output", other, nil, nil))
	}

	return column
}

func (p skillPane) tagsView() kit.View {
	tags := kit.Flow(theme.Spacing)
	for _, tag := range firstN(p.skill.Tags, maxTags) {
		tags.Add(kit.NewPill(kit.Badge{Label: tag, Color: theme.Muted}))
	}
	return tags
}

func (p skillPane) examplesView() kit.View {
	if len(p.skill.Examples) == 0 {
		return nil
	}

	links := kit.Column(0)
	for _, example := range firstN(p.skill.Examples, maxExamples) {
		link := kit.NewButton(kit.SmallLink, example, func() { p.host.Compose(p.skill.ID, example) })
		links.Add(kit.Row(0, link))
	}

	label := kit.Column(0, kit.NewLabel("Try:", theme.Caption)).Pad(0, 2)
	return kit.Row(theme.Spacing, label, kit.Grow(links)).AlignTop()
}

// attachButton opens the form that replaces a schema. Assign picks which of the skill's schemas that is.
func (p skillPane) attachButton(current *card.Contract, assign func(*saved.Schemas, *jsondoc.Value)) kit.View {
	attach := func(doc *jsondoc.Value) error {
		return p.registry.AttachSchemas(p.agentID, p.skill.ID, func(s *saved.Schemas) { assign(s, doc) })
	}

	button := kit.NewButton(kit.SmallLink, "Attach your own…", nil)
	button.OnTapped = func() { showAttachForm(button, current, attach) }
	return button
}

// schemaSection shows one of the skill's schemas. The contract and the attach button may be nil.
func (p skillPane) schemaSection(title string, contract *card.Contract, modes []string, attach kit.View) kit.View {
	if contract != nil && contract.MediaType != "" {
		modes = []string{contract.MediaType}
	}

	header := kit.Row(theme.Spacing,
		kit.NewLabel(title, theme.Strong),
		originPill(contract),
		kit.Grow(kit.NewLabel(strings.Join(modes, ", "), theme.Caption)),
	)

	body := kit.Column(0)
	switch {
	case contract == nil:
		body.Add(missingSchemaNote("The card gives no schema for this."))
	case contract.Doc == nil:
		body.Add(p.unfetchedView(contract))
	default:
		views := []kit.View{fieldTable(contract), content.JSON(contract.Doc.String())}
		showView := func(i int) { body.Set(views[i]) }
		header.Add(kit.NewSwitch(kit.Segment, []string{"Fields", "JSON Schema"}, showView))
		body.Add(views[0])
	}
	header.Add(attach)

	column := kit.Column(6, header, body).PadEach(8, 0, 0, 0)
	if contract != nil && contract.Origin == card.Inferred {
		column.Add(missingSchemaNote("The card gives no schema, so nothing is checked against this one."))
	}

	return column
}

var originNotes = map[card.SchemaOrigin]string{
	card.Inferred: "Inferred from examples",
	card.Attached: "Attached by you",
}

// originPill marks a schema that the card does not declare. It is nil for any other.
func originPill(contract *card.Contract) kit.View {
	if contract == nil || originNotes[contract.Origin] == "" {
		return nil
	}
	return kit.NewPill(kit.Badge{Icon: kit.IconInfo, Label: originNotes[contract.Origin], Color: theme.Warning})
}

func noteCard(text string) kit.View {
	return kit.Row(0, kit.NewText(text, theme.MutedBody)).Pad(10, 8).Card()
}

// unfetchedView stands in for a schema that the card gives only by URL, and offers to fetch it.
func (p skillPane) unfetchedView(contract *card.Contract) kit.View {
	if contract.Remote == nil {
		return noteCard("The schema's URL cannot be used; see the findings.")
	}

	outcome := kit.Column(0)
	fetch := kit.NewButton(kit.Secondary, "Fetch it", func() {
		outcome.Set(kit.NewLabel("Fetching…", theme.MutedBody))
		loop.Go(func(ctx context.Context) func() {
			err := p.registry.FetchSchemas(ctx, p.agentID)
			return func() { outcome.Set(kit.ErrorNotice(err)) }
		})
	})

	location := kit.NewText("The schema is at "+human.Line(contract.Remote.URL, 300), theme.MutedBody)
	offer := kit.Row(12, kit.Grow(location), fetch).Pad(10, 8).Card()
	return kit.Column(theme.Spacing, offer, outcome)
}

func fieldTable(contract *card.Contract) kit.View {
	loaded, err := contract.Schema()
	if err != nil {
		return kit.ErrorNotice(fault.New(fault.CardInvalid, "The schema cannot be used: %v", err))
	}

	var rows []kit.TableRow
	hasDescriptions := false
	for _, field := range loaded.Rows() {
		if field.Required {
			field.Name += " *"
		}
		if field.Description != "" {
			hasDescriptions = true
		}

		cells := []string{field.Name, field.Type, field.Rules, field.Description}
		rows = append(rows, kit.TableRow{Cells: cells, Depth: field.Depth})
	}

	columns := []kit.TableColumn{
		{Title: "Field", Style: theme.Code},
		{Title: "Type", Style: theme.Body.WithColor(theme.Accent)},
		{Title: "Rules", Style: theme.MutedBody},
	}
	if hasDescriptions { // Otherwise the rules can use the room.
		columns = append(columns, kit.TableColumn{Title: "Description", Style: theme.Body})
	}

	return kit.NewTable(columns, rows)
}
