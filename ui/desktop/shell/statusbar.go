package shell

import (
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// statusBar is the line along the bottom of the window.
type statusBar struct {
	*kit.Box
	live, failure, system *kit.Label
	dismiss               *kit.IconButton
	// reveal is the mouse's way back to a hidden sidebar, and so to the menus.
	reveal *kit.Button
	// news is what has just been done, which goes by itself.
	news *kit.Label
	fade loop.Timer
}

func newStatusBar(showSidebar func()) *statusBar {
	b := &statusBar{live: kit.NewLabel("", theme.Caption), failure: kit.NewLabel("", theme.Caption.In(theme.Bad)), system: kit.NewLabel("", theme.Caption)}
	b.dismiss = kit.Hidden(kit.NewIconButton(kit.IconClose, "Dismiss", func() {
		b.failure.SetText("")
		b.dismiss.Hide()
	}))

	b.news = kit.NewLabel("", theme.Caption.In(theme.OK))
	b.reveal = kit.Hidden(kit.NewButton(kit.SmallLink, "Show the sidebar", showSidebar))
	b.Box = kit.Row(12, b.reveal, b.live, b.news, b.failure, b.dismiss, kit.Spacer(), b.system).Pad(theme.Margin, 0).AtLeast(24).On(theme.Side).Ruled(kit.Top)
	return b
}

// report shows the failure of work that has no pane of its own, until the user dismisses it.
func (b *statusBar) report(err error) {
	if f := fault.From(err); f != nil {
		b.failure.SetText(strings.TrimSuffix(f.Message+". "+f.Hint, " "))
		b.dismiss.Show()
	}
}

func (b *statusBar) say(news string) {
	b.news.SetText(news)
	b.fade.Start(8*time.Second, func() { b.news.SetText("") })
}

func (b *statusBar) refresh(bench *workbench.Workbench) {
	_, live := bench.Runs.List(0, func(r *run.Summary) bool { return r.State.Active() })
	if live == 0 {
		b.live.SetText("No runs live")
	} else {
		b.live.SetText(human.Count(live, "run") + " live")
	}

	size, _ := bench.Store.Size()
	system := "History " + human.Bytes(size)
	if bench.DemoRunning() {
		system = "Demo agents running · " + system
	}

	b.system.SetText(system)
}
