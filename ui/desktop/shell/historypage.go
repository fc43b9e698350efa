package shell

import (
	"context"
	"slices"

	"a2adesk/core/run"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// What the history page can show beside its list.
const (
	runDetail = iota
	latencyDetail
)

// historyPage lists the conversations of all agents. Beside the list is the selected run, or the latency
// of those listed.
type historyPage struct {
	*kit.Box
	shell *Shell
	list  *history.List

	detailSwitch *kit.Switch
	detail       *kit.Box
	slot         *runSlot
	latency      *history.LatencyPane

	importStatus *kit.Box
	importTask   kit.BackgroundWork
}

func newHistoryPage(s *Shell) *historyPage {
	p := &historyPage{
		shell:        s,
		slot:         newRunSlot(s, neverTakeFocus),
		detail:       kit.Column(0),
		importStatus: kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
	}

	p.list = history.NewList(s.bench, "", p.openAt, conversationActions{shell: s})
	p.latency = history.NewLatencyPane(s.bench, p.open)
	p.detailSwitch = kit.NewSwitch(kit.Segment, []string{"Run", "Latency"}, func(int) { s.refresh() })

	extraSpace := kit.FixedWidth(4, kit.Row(0))
	toolbar := kit.Row(theme.Spacing,
		kit.NewLabel("History", theme.Title),
		kit.Spacer(),
		p.detailSwitch.WithSelected(latencyDetail),
		extraSpace,
		kit.NewButton(kit.Secondary, "Import…", p.pickAndImport),
		kit.NewButton(kit.Secondary, "Storage…", func() { history.ShowStorage(s.bench) }),
	).Pad(theme.Margin, 10)

	header := kit.Column(0, toolbar, p.importStatus).WithHairlines(kit.Bottom)
	split := kit.SideBySide("history", p.list, p.detail, 420, 300, 360)
	p.Box = kit.Column(0, header, kit.Grow(split))

	return p
}

func (p *historyPage) visibleSlot() *runSlot {
	if p.detailSwitch.Selected() != runDetail {
		return nil
	}

	return p.slot
}

func (p *historyPage) refresh() {
	if p.detailSwitch.Selected() == runDetail {
		p.slot.refresh()
		p.list.CatchUp(p.slot.id)
		p.detail.Set(kit.Grow(p.slot))

		return
	}

	p.list.CatchUp(0)
	p.latency.SetRuns(p.list.IDs())
	p.detail.Set(kit.Grow(p.latency))
}

// open shows the page, with a run beside the list.
func (p *historyPage) open(id run.ID) { p.openAt(id, history.SearchPosition{}) }

// openAt is like open, but goes to a search's match in the run.
func (p *historyPage) openAt(id run.ID, match history.SearchPosition) {
	p.detailSwitch.Select(runDetail)
	p.slot.openAt(id, match)
	p.shell.showHistory()
}

func (p *historyPage) pickAndImport() { kit.PickFile(p.importFile) }

// importFile imports runs, and opens the first unless the user has left the page by then.
func (p *historyPage) importFile(path string) {
	s := p.shell
	s.showHistory()

	p.importTask.Run(p.importStatus, "Importing "+path+"…", func(ctx context.Context) (func(), error) {
		imported, err := s.bench.History.ImportFile(ctx, path)
		if err != nil {
			return nil, err
		}

		return func() {
			s.status.reportDone(imported.String())
			s.addBanner(imported.Warning())

			ids := slices.Concat(imported.Added, imported.Existing)
			if len(ids) > 0 && s.page == page(p) {
				p.open(ids[0])
			}
		}, nil
	})
}
