package kit_test

import (
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
)

func TestAMenuWithNoItemsIsSkipped(t *testing.T) {
	items := [][]kit.MenuItem{{{Label: "Quit"}}, nil, {{Label: "About"}}}

	u := uitest.New(t)
	u.Show(kit.NewMenuBar([]string{"File", "Empty", "Help"}, func(menu int) []kit.MenuItem { return items[menu] }))
	u.Clicks("Empty")
	u.Clicks("File")
	u.Sees("Quit")

	u.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
	u.Sees("About")
}
