package agents

import (
	"strings"

	"a2adesk/assets"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// missingSchemaNote says that a skill lacks a schema, and offers an example to its agent's author.
func missingSchemaNote(text string) kit.View {
	offer := kit.NewButton(kit.SmallLink, "How to publish one…", showSchemaExample)
	return kit.Row(12, kit.Grow(kit.NewText(text, theme.MutedBody)), offer).Pad(10, 8).Card()
}

func showSchemaExample() {
	const explanation = "Add inputSchema and outputSchema to the skill in the agent's card. The composer then shows " +
		"a form and sends its value as a data part, and each result is checked."

	var dialog *kit.Popup
	copyAndClose := func() {
		kit.Copy(assets.SkillWithSchemas)
		dialog.Close()
	}

	buttons := kit.Row(theme.Spacing,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Close", func() { dialog.Close() }),
		kit.NewButton(kit.Primary, "Copy the example", copyAndClose),
	)

	column := kit.Column(12,
		kit.NewLabel("Publish a skill's schemas", theme.Heading),
		kit.NewText(explanation, theme.MutedBody),
		code.NewViewer(syntax.JSON, strings.TrimSpace(assets.SkillWithSchemas)),
		buttons,
	)
	dialog = kit.ShowDialog(column.Pad(20, 18), 680)
}
