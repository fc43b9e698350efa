package shell

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func showNote(title string, width float32, body kit.View) {
	var popup *kit.Popup
	popup = kit.ShowDialog(kit.Column(12, kit.NewLabel(title, theme.Heading), body,
		kit.Row(0, kit.Spacer(), kit.NewButton(kit.Secondary, "Close", func() { popup.Close() }))).Pad(20, 18), width)
}

func (s *Shell) showShortcuts() {
	keyed := slices.DeleteFunc(s.commands(), func(c command) bool { return c.key == "" })
	keyed = append(keyed, command{title: "Open the menus", key: fyne.KeyF10})
	columns := [2]*kit.Box{kit.Column(5), kit.Column(5)}
	for i, c := range keyed {
		columns[2*i/len(keyed)].Add(kit.Row(theme.Gap, kit.Grow(kit.NewLabel(strings.TrimSuffix(c.title, "…"), theme.Body)), kit.NewLabel(kit.Chord(c.key), theme.ID)))
	}

	showNote("Keyboard shortcuts", 660, kit.Column(12, kit.Row(32, kit.Grow(columns[0]), kit.Grow(columns[1])).AlignTop(),
		kit.NewText("Tab moves between controls, the arrows move in a list, and the page keys scroll. Shift F10 opens a row's or field's menu, and Escape closes a popup.", theme.Caption)))
}

func (s *Shell) showAbout() {
	showNote(appName+" "+s.start.Version, 460, kit.Column(theme.Gap,
		kit.NewText("A workbench for the Agent2Agent protocol. It has no account, telemetry or update check, and contacts only what you point it at.", theme.Body),
		kit.Column(2, kit.NewLabel("Your data is in", theme.Caption), kit.NewText(s.start.Folder, theme.ID))))
}
