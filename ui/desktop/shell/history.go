package shell

import (
	"context"
	"slices"

	"a2adesk/core/run"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// historyPage is every run, of every agent. Beside the list is the run that is picked, or the latency of those listed.
type historyPage struct {
	*kit.Box
	shell   *Shell
	list    *history.List
	slot    *runSlot
	latency *history.Latency
	beside  *kit.Switch
	right   *kit.Box
	outcome *kit.Box
	imports kit.Task
}

// What can be beside the list.
const (
	runBeside = iota
	latencyBeside
)

func newHistoryPage(s *Shell) *historyPage {
	p := &historyPage{shell: s, slot: newRunSlot(s, func() bool { return false }), right: kit.Column(0), outcome: kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin)}
	p.list = history.NewList(s.bench, "", p.open, s.runMenu)
	p.latency = history.NewLatency(s.bench, func(id run.ID) { p.open(id, history.Place{}) })
	p.beside = kit.NewSwitch(kit.Segment, []string{"Run", "Latency"}, func(int) { s.refresh() }).Starting(latencyBeside)

	p.Box = kit.Column(0,
		kit.Column(0, kit.Row(theme.Gap, kit.NewLabel("History", theme.Title), kit.Spacer(), p.beside, kit.Fixed(4, kit.Row(0)),
			kit.NewButton(kit.Secondary, "Import…", func() { kit.PickFile(p.importFile) }),
			kit.NewButton(kit.Secondary, "Storage…", func() { history.ShowStorage(s.bench) })).Pad(theme.Margin, 10), p.outcome).Ruled(kit.Bottom),
		kit.Grow(kit.SideBySide("history", p.list, p.right, 420, 300, 360)))

	return p
}

func (p *historyPage) open(id run.ID, place history.Place) {
	p.beside.Select(runBeside)
	p.slot.openAt(id, place)
	p.shell.show(p)
}

func (p *historyPage) importFile(path string) {
	p.shell.show(p)
	p.imports.Run(p.outcome, "Importing "+path+"…", func(ctx context.Context) (func(), error) {
		done, err := p.shell.bench.History.ImportFile(ctx, path)
		return func() {
			p.shell.status.say(done.String())
			if len(done.Added)+len(done.Known) > 0 && p.shell.page == page(p) {
				p.open(slices.Concat(done.Added, done.Known)[0], history.Place{})
			}
		}, err
	})
}

func (p *historyPage) runs() *runSlot {
	if p.beside.Selected() != runBeside {
		return nil
	}
	return p.slot
}

func (p *historyPage) refresh() {
	if p.beside.Selected() == runBeside {
		p.slot.refresh()
		p.list.CatchUp(p.slot.id)
		p.right.Set(kit.Grow(p.slot))
		return
	}

	p.list.CatchUp(0)
	p.latency.Chart(p.list.IDs())
	p.right.Set(kit.Grow(p.latency))
}
