// Package trafficview shows exchanges as they crossed the wire, for an agent or for one run.
package trafficview

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Source is whose traffic a view shows.
type Source struct {
	Client *client.Client
	// Tap is what a request that is resent from the view is recorded under.
	Tap traffic.Tap
	// Home is the agent's whose credentials the masks in such a request stand for.
	Home    string
	Records func() []traffic.Record
	// Clear is nil for exchanges that are part of a run's record.
	Clear func()
	// Name goes into the name of an exported file.
	Name string
	// Blank says what would appear, if that is not an agent's exchanges.
	Blank string
}

// View is a list of exchanges, with the one that is selected.
type View struct {
	*kit.Box
	source  Source
	filter  *kit.Input
	list    *kit.List
	rows    *kit.Box
	detail  *detailPane
	outcome *kit.Box

	records []traffic.Record
	// picked is the id of the exchange that the user chose. Until then, the newest is shown.
	picked int
	// stopResent hangs up on the last request that was resent.
	stopResent context.CancelFunc
}

// New makes a view. A wide one has the detail beside the list rather than under it.
func New(source Source, wide bool) *View {
	v := &View{source: source, filter: kit.NewInput("Filter the exchanges"), rows: kit.Column(0), stopResent: func() {}}
	v.outcome, v.detail = kit.Column(0).Pad(theme.Margin, 0), newDetailPane(v)
	v.list = kit.NewList(v.drawRow)
	v.list.FollowTail()

	v.list.OnPicked = func(i int) {
		v.picked = v.records[i].ID
		v.CatchUp()
	}

	v.filter.OnChanged = func(string) { v.CatchUp() }
	tools := kit.Row(12, kit.Grow(v.filter), kit.NewButton(kit.Link, "Export HAR…", v.export)).PadEach(10, theme.Margin, 6, theme.Margin)
	if source.Clear != nil {
		tools.Add(kit.NewButton(kit.Link, "Clear", source.Clear))
	}

	upper := kit.Column(0, tools, v.outcome, kit.Grow(v.rows))
	if wide {
		v.Box = kit.Grow(kit.Column(0, kit.Grow(kit.SideBySide("traffic", upper, v.detail, 540, 300, 340))))
	} else {
		v.Box = kit.Grow(kit.Column(0, kit.Grow(kit.Stacked("run traffic", upper, v.detail, 46+5*theme.RowHeight, 90))))
	}

	return v
}

// CatchUp shows the exchanges as they are now.
func (v *View) CatchUp() {
	all := v.source.Records()
	words := strings.Fields(strings.ToLower(v.filter.Text()))
	total := len(all)
	v.records = slices.DeleteFunc(all, func(r traffic.Record) bool { return !matches(&r.Exchange, words) })
	v.list.SetCount(len(v.records))
	selected := slices.IndexFunc(v.records, func(r traffic.Record) bool { return r.ID == v.picked })
	if selected < 0 {
		selected = len(v.records) - 1
	}

	v.list.Select(selected)
	switch {
	case selected >= 0:
		v.rows.Set(kit.Grow(v.list))
		v.detail.show(v.records[selected])
		return
	case total > 0:
		v.rows.Set(kit.Blank("Nothing matches", ""))
	default:
		v.rows.Set(kit.Blank("No traffic yet", cmp.Or(v.source.Blank, "Each exchange since A2A Desk started appears here. Earlier ones stay with their runs.")))
	}

	v.detail.clear()
}

func matches(e *traffic.Exchange, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.Join([]string{e.Title, string(e.Kind), e.Method, e.URL, e.Outcome(), e.Note, traffic.Lines(e.Headers), traffic.Lines(e.ReplyHeaders)}, " ")
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func badgeOf(e *traffic.Exchange) kit.Badge {
	switch {
	case e.Fault != nil || e.Status >= 400:
		return kit.Badge{Icon: kit.IconClose, Word: e.Outcome(), Color: theme.Bad}
	case !e.Over:
		return kit.Badge{Icon: kit.IconWorking, Word: e.Outcome(), Color: theme.Accent}
	case e.Note != "":
		return kit.Badge{Icon: kit.IconInfo, Word: e.Outcome(), Color: theme.Muted}
	}
	return kit.Badge{Icon: kit.IconCheck, Word: e.Outcome(), Color: theme.OK}
}

func (v *View) drawRow(p *kit.Pen, i int, r kit.Rect) {
	e := &v.records[i].Exchange
	r = r.Inset(theme.Margin, 0)
	p.Text(r.CutLeft(66), e.Started.Local().Format(time.TimeOnly), theme.ID)
	p.Pill(r.CutLeft(80), badgeOf(e))
	if took := r.CutRight(62); e.Over && e.Timing.Total > 0 {
		p.TextRight(took, traffic.Milliseconds(e.Timing.Total), theme.Caption)
	}
	if r.W > 260 {
		p.TextRight(r.CutRight(60), human.Bytes(e.Bytes), theme.Caption)
	}

	r.CutLeft(p.Text(r, e.Title, theme.Body) + theme.Gap)
	if address, err := url.Parse(e.URL); err == nil && r.W > 90 {
		p.Text(r, human.Line(e.Method+" "+address.EscapedPath(), 120), theme.ID)
	}
}

// export saves the exchanges that pass the filter.
func (v *View) export() {
	records := v.records
	loop.Go(func(context.Context) func() {
		archive, err := traffic.HAR(records, v.source.Client.Version)
		return func() {
			v.outcome.Set(kit.Problem(err))
			if err == nil {
				kit.SaveFile(v.source.Name+".har", archive, func(path string) {
					v.outcome.Set(kit.NewText("Saved "+human.Count(len(records), "exchange")+" to "+path, theme.Caption.In(theme.OK)))
				})
			}
		}
	})
}
