package shell

import (
	"strings"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	otherKeysText = "Tab moves between controls, the arrows move in a list, and the page keys scroll. " +
		"Shift F10 opens a row's or field's menu, and Escape closes a popup."

	aboutText = "A workbench for the Agent2Agent protocol. " +
		"It has no account, telemetry or update check, and contacts only what you point it at."
)

func showShortcuts(commands []command) {
	var rows []kit.View
	for _, c := range commands {
		if c.key != noKey {
			rows = append(rows, shortcutRow(c))
		}
	}
	rows = append(rows, shortcutRow(command{title: "Open the menus", key: menuBarKey}))

	half := (len(rows) + 1) / 2
	left := kit.Column(5, rows[:half]...)
	right := kit.Column(5, rows[half:]...)
	table := kit.Row(32, kit.Grow(left), kit.Grow(right)).AlignTop()
	otherKeys := kit.NewText(otherKeysText, theme.Caption)

	showInfoDialog("Keyboard shortcuts", 660, kit.Column(12, table, otherKeys))
}

func shortcutRow(c command) kit.View {
	title := kit.NewLabel(strings.TrimSuffix(c.title, "…"), theme.Body)
	keys := kit.NewLabel(kit.ShortcutLabel(c.key), theme.ID)

	return kit.Row(theme.Spacing, kit.Grow(title), keys)
}

func showAbout(start StartOptions) {
	description := kit.NewText(aboutText, theme.Body)
	dataFolder := kit.Column(2,
		kit.NewLabel("Your data is in", theme.Caption),
		kit.NewText(start.DataFolder, theme.ID),
	)

	showInfoDialog(appName+" "+start.Version, 460, kit.Column(theme.Spacing, description, dataFolder))
}

func showInfoDialog(title string, width float32, body kit.View) {
	var dialog *kit.Popup

	heading := kit.NewLabel(title, theme.Heading)
	closeButton := kit.NewButton(kit.Secondary, "Close", func() { dialog.Close() })
	buttons := kit.Row(0, kit.Spacer(), closeButton)

	dialog = kit.ShowDialog(kit.Column(12, heading, body, buttons).Pad(20, 18), width)
}
