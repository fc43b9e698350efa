package agents

import (
	"context"
	"slices"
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

// detailPane is the right side of the card tab. What it shows is built in the background.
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

func rawCard(doc *jsondoc.Value) kit.View {
	text := doc.Indented()
	outcome := kit.Column(0)
	return kit.Column(10, kit.Row(12,
		kit.Grow(kit.NewLabel("Raw card", theme.Heading)),
		kit.NewButton(kit.Link, "Copy", func() { kit.Copy(text) }),
		content.SaveButton(kit.Link, "agent-card.json", func() string { return text + "\n" }, outcome),
	).AtLeast(theme.ControlHeight), outcome, content.JSON(text))
}

// skillPane builds the view of one skill.
type skillPane struct {
	host     Host
	registry *saved.Registry
	agentID  string
	skill    card.Skill
	// signIn words the skill's own ways to sign in, if it has any.
	signIn string
}

func (p skillPane) build() kit.View {
	skill := p.skill
	column := kit.Column(6, kit.Row(theme.Gap,
		kit.NewLabel(skill.Name, theme.Heading), kit.Grow(kit.NewLabel(skill.ID, theme.ID)),
		kit.NewButton(kit.Primary, "Compose", func() { p.host.Compose(skill.ID, "") }),
	))

	if skill.Description != "" {
		column.Add(kit.NewText(human.Line(skill.Description, 4000), theme.Body))
	}
	if p.signIn != "" {
		column.Add(kit.NewText(human.Line("Needs sign-in: "+p.signIn, 600), theme.Quiet))
	}

	tags := kit.Flow(theme.Gap)
	for _, tag := range skill.Tags[:min(len(skill.Tags), 60)] {
		tags.Add(kit.NewPill(kit.Badge{Word: tag, Color: theme.Muted}))
	}

	examples := kit.Column(0)
	for _, example := range skill.Examples[:min(len(skill.Examples), 30)] {
		examples.Add(kit.Row(0, kit.NewButton(kit.SmallLink, example, func() { p.host.Compose(skill.ID, example) })))
	}

	column.Add(tags)
	if examples.Len() > 0 {
		column.Add(kit.Row(theme.Gap, kit.Column(0, kit.NewLabel("Try:", theme.Caption)).Pad(0, 2), kit.Grow(examples)).AlignTop())
	}

	column.Add(p.schemaSection("Input", skill.Input, skill.InputModes, func(s *saved.Schemas, doc *jsondoc.Value) { s.Input = doc }))
	for _, other := range skill.OtherInputs {
		column.Add(p.schemaSection("Or input", other, nil, nil))
	}

	column.Add(p.schemaSection("Output", skill.Output, skill.OutputModes, func(s *saved.Schemas, doc *jsondoc.Value) { s.Output = doc }))
	for _, other := range skill.OtherOutputs {
		column.Add(p.schemaSection("Or output", other, nil, nil))
	}

	return column
}

var originNotes = map[card.Origin]string{card.Inferred: "Inferred from examples", card.Attached: "Attached by you"}

func (p skillPane) schemaSection(title string, contract *card.Contract, modes []string, assign func(*saved.Schemas, *jsondoc.Value)) kit.View {
	header := kit.Row(theme.Gap, kit.NewLabel(title, theme.Strong))
	body := kit.Column(0)
	if contract != nil && contract.MediaType != "" {
		modes = []string{contract.MediaType}
	}
	if contract != nil && originNotes[contract.Origin] != "" {
		header.Add(kit.NewPill(kit.Badge{Icon: kit.IconInfo, Word: originNotes[contract.Origin], Color: theme.Warn}))
	}

	header.Add(kit.Grow(kit.NewLabel(strings.Join(modes, ", "), theme.Caption)))
	var attach *kit.Button
	attach = kit.NewButton(kit.SmallLink, "Attach your own…", func() {
		showAttach(attach, contract, func(doc *jsondoc.Value) error {
			return p.registry.Attach(p.agentID, p.skill.ID, func(s *saved.Schemas) { assign(s, doc) })
		})
	})

	switch {
	case contract == nil:
		body.Add(kit.Row(0, kit.NewText("The card gives no schema for this.", theme.Quiet)).Pad(10, 8).Card())
	case contract.Doc == nil:
		body.Add(p.unfetched(contract))
	default:
		views := []kit.View{fieldTable(contract), content.JSON(contract.Doc.String())}
		body.Add(views[0])
		header.Add(kit.NewSwitch(kit.Segment, []string{"Fields", "JSON Schema"}, func(i int) { body.Set(views[i]) }))
	}

	if assign != nil {
		header.Add(attach)
	}

	return kit.Column(6, header, body).PadEach(8, 0, 0, 0)
}

func (p skillPane) unfetched(contract *card.Contract) kit.View {
	if contract.Remote == nil {
		return kit.Row(0, kit.NewText("The schema's URL cannot be used; see the findings.", theme.Quiet)).Pad(10, 8).Card()
	}

	outcome := kit.Column(0)
	fetch := kit.NewButton(kit.Secondary, "Fetch it", func() {
		outcome.Set(kit.NewLabel("Fetching…", theme.Quiet))
		loop.Go(func(ctx context.Context) func() {
			err := p.registry.FetchSchemas(ctx, p.agentID)
			return func() { outcome.Set(kit.Problem(err)) }
		})
	})

	return kit.Column(theme.Gap, kit.Row(12, kit.Grow(kit.NewText("The schema is at "+human.Line(contract.Remote.URL, 300), theme.Quiet)), fetch).Pad(10, 8).Card(), outcome)
}

func fieldTable(contract *card.Contract) kit.View {
	loaded, err := contract.Schema()
	if err != nil {
		return kit.Problem(fault.New(fault.CardInvalid, "The schema cannot be used: %v", err))
	}

	var rows []kit.TableRow
	for _, row := range loaded.Rows() {
		if row.Required {
			row.Name += " *"
		}
		rows = append(rows, kit.TableRow{Cells: []string{row.Name, row.Type, row.Rules, row.Description}, Depth: row.Depth})
	}

	columns := []kit.TableColumn{
		{Title: "Field", Style: theme.Code},
		{Title: "Type", Style: theme.Body.In(theme.Accent)},
		{Title: "Rules", Style: theme.Quiet},
		{Title: "Description", Style: theme.Body},
	}

	if !slices.ContainsFunc(rows, func(row kit.TableRow) bool { return row.Cells[3] != "" }) {
		columns = columns[:3] // The rules can use the room.
	}

	return kit.NewTable(columns, rows)
}
