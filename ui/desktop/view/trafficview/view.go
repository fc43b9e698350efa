// Package trafficview shows exchanges as they crossed the wire, for an agent or for one run.
package trafficview

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const defaultEmptyMessage = "Each exchange since A2A Desk started appears here. Earlier ones stay with their runs."

// Source supplies the traffic that a view shows.
type Source struct {
	Client *client.Client
	// Capture records the requests that are resent from the view.
	Capture traffic.Capture
	// AccountID is the account whose credentials replace the masks in a resent request.
	AccountID string
	// Records returns the exchanges, oldest first, in a slice that the view may modify.
	Records func() []traffic.Record
	// Clear deletes the exchanges. It is nil if they are part of a run's record.
	Clear func()
	// ExportName is the suggested name of an exported file, without its extension.
	ExportName string
	// EmptyMessage is shown while there is no traffic. The default describes an agent's exchanges.
	EmptyMessage string
}

// View shows a list of exchanges, and the details of the selected one.
type View struct {
	*kit.Box
	source Source
	words  *kit.Input
	filter *filter
	list   *kit.List
	// listArea holds the list, or a message if that is empty.
	listArea *kit.Box
	detail   *detailPane
	// status shows the result of the last action.
	status *kit.Box

	// records holds the exchanges that pass the filter.
	records []traffic.Record
	// pickedID is the exchange that the user picked. Until they pick one, the newest is shown.
	pickedID int
	// hangUp ends the last request that was resent.
	hangUp context.CancelFunc
}

// New makes a view. A wide one has the details beside the list rather than below it.
func New(source Source, wide bool) *View {
	v := &View{
		source:   source,
		words:    kit.NewInput("Filter the exchanges"),
		filter:   newFilter(""),
		listArea: kit.Column(0),
		status:   kit.Column(0).Pad(theme.Margin, 0),
		hangUp:   func() {},
	}
	v.detail = newDetailPane(v)
	v.words.OnChanged = func(string) { v.CatchUp() }

	v.list = kit.NewList(v.drawRow)
	v.list.FollowTail()
	v.list.OnPicked = func(i int) {
		v.pickedID = v.records[i].ID
		v.CatchUp()
	}

	toolbar := kit.Row(12, kit.Grow(v.words), kit.NewButton(kit.Link, "Export HAR…", v.export))
	toolbar.PadEach(10, theme.Margin, 6, theme.Margin)
	if source.Clear != nil {
		toolbar.Add(kit.NewButton(kit.Link, "Clear", source.Clear))
	}

	listPane := kit.Column(0, toolbar, v.status, kit.Grow(v.listArea))
	var split *kit.Split
	if wide {
		split = kit.SideBySide("traffic", listPane, v.detail, 540, 300, 340)
	} else {
		split = kit.Stacked("run traffic", listPane, v.detail, 46+5*theme.RowHeight, 90)
	}

	v.Box = kit.Grow(kit.Column(0, kit.Grow(split)))
	return v
}

// CatchUp reads the source's exchanges again and shows them.
func (v *View) CatchUp() {
	all := v.source.Records()
	hasTraffic := len(all) > 0

	if text := v.words.Text(); text != v.filter.text {
		v.filter.close()
		v.filter = newFilter(text)
	}

	v.records = v.filter.apply(all, v.CatchUp)
	v.list.SetCount(len(v.records))

	selected := slices.IndexFunc(v.records, func(r traffic.Record) bool { return r.ID == v.pickedID })
	if selected < 0 {
		selected = len(v.records) - 1
	}
	v.list.Select(selected)

	if len(v.records) == 0 {
		v.listArea.Set(v.emptyState(hasTraffic))
		v.detail.clear()
		return
	}

	v.listArea.Set(kit.Grow(v.list))
	v.detail.show(v.records[selected])
}

func (v *View) emptyState(hasTraffic bool) kit.View {
	if v.filter.isSearching() {
		return kit.EmptyState("Searching…", "")
	}
	if hasTraffic {
		return kit.EmptyState("Nothing matches", "")
	}

	message := v.source.EmptyMessage
	if message == "" {
		message = defaultEmptyMessage
	}
	return kit.EmptyState("No traffic yet", message)
}

func badgeOf(e *traffic.Exchange) kit.Badge {
	switch {
	case e.Error != nil && e.Status < 400:
		return kit.Badge{Icon: kit.IconClose, Label: cmp.Or(human.Line(e.Error.Code, 7), "Error"), Color: theme.Error}
	case e.Fault != nil || e.Status >= 400:
		return kit.Badge{Icon: kit.IconClose, Label: e.Outcome(), Color: theme.Error}
	case !e.Over:
		return kit.Badge{Icon: kit.IconWorking, Label: e.Outcome(), Color: theme.Accent}
	case e.Note != "":
		return kit.Badge{Icon: kit.IconInfo, Label: e.Outcome(), Color: theme.Muted}
	default:
		return kit.Badge{Icon: kit.IconCheck, Label: e.Outcome(), Color: theme.Success}
	}
}

func (v *View) drawRow(p *kit.Pen, i int, r kit.Rect) {
	e := &v.records[i].Exchange
	r = r.Inset(theme.Margin, 0)

	p.Text(r.CutLeft(66), e.Started.Local().Format(time.TimeOnly), theme.ID)
	p.Pill(r.CutLeft(80), badgeOf(e))

	durationArea := r.CutRight(62)
	if e.Over && e.Timing.Total > 0 {
		p.TextRight(durationArea, traffic.FormatDuration(e.Timing.Total), theme.Caption)
	}
	if r.W > 260 {
		p.TextRight(r.CutRight(60), human.Bytes(e.Bytes), theme.Caption)
	}

	titleWidth := p.Text(r, e.Title, theme.Body)
	r.CutLeft(titleWidth + theme.Spacing)

	if relayed := e.Relayed; relayed != nil {
		for _, badge := range kit.TapBadges(relayed.Injected, relayed.IsMocked) {
			r.CutLeft(p.Text(r, badge.Label, theme.Caption.WithColor(badge.Color)) + theme.Spacing)
		}
	}

	if e.Error != nil && e.Error.Message != "" {
		p.Text(r, e.Error.Message, theme.Body.WithColor(theme.Error))
		return
	}

	address, err := url.Parse(e.URL)
	if err == nil && r.W > 90 {
		p.Text(r, human.Line(e.Method+" "+address.EscapedPath(), 120), theme.ID)
	}
}

// export saves the exchanges that pass the filter as a HAR file.
func (v *View) export() {
	records := v.records
	onSaved := func(path string) {
		message := "Saved " + human.Count(len(records), "exchange") + " to " + path
		v.status.Set(kit.NewText(message, theme.Caption.WithColor(theme.Success)))
	}

	loop.Go(func(context.Context) func() {
		archive, err := traffic.HAR(records, v.source.Client.Version)
		return func() {
			v.status.Set(kit.ErrorNotice(err))
			if err == nil {
				kit.SaveFile(v.source.ExportName+".har", archive, onSaved)
			}
		}
	})
}
