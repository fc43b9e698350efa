package trafficview

import (
	"context"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// The tabs of the detail pane, in order.
const (
	requestTab = iota
	responseTab
	framesTab
	timingTab
)

const copyCurlLabel = "Copy as curl"

// detailPane shows one exchange, a tab at a time.
type detailPane struct {
	*kit.Box
	header       *kit.Box
	tabs         *kit.Switch
	hangUpButton *kit.Button
	curlButton   *kit.Button
	resendButton *kit.Button
	body         *kit.Box
	frames       *framesPane
	builds       loop.Queue

	record traffic.Record
	// pickedTab is the user's choice, which is kept even for an exchange that does not have that tab.
	pickedTab int
	shown     detailKey
}

// detailKey is everything that the pane's body depends on. The body is only rebuilt when it changes.
type detailKey struct {
	id       int
	tab      int
	status   int
	finished bool
	hasBody  bool
}

func newDetailPane(v *View) *detailPane {
	d := &detailPane{body: kit.Column(0), frames: newFramesPane()}

	labels := []string{"Request", "Response", "Frames", "Timing"}
	d.tabs = kit.NewSwitch(kit.Segment, labels, func(tab int) {
		d.pickedTab = tab
		d.show(d.record)
	})

	d.hangUpButton = kit.NewButton(kit.SmallLink, "Hang up", func() { v.hangUp() })
	d.curlButton = kit.NewButton(kit.SmallLink, copyCurlLabel, func() { d.copyCurl(v.status) })
	d.resendButton = kit.NewButton(kit.SmallLink, "Edit and resend…", func() { v.editAndResend(d.record) })
	actions := kit.Row(12, d.hangUpButton, d.curlButton, d.resendButton)

	d.header = kit.Flow(16, d.tabs, actions).PadEach(12, theme.Margin, theme.Spacing, theme.Margin-6)
	d.Box = kit.Column(0, d.header, kit.Grow(d.body))
	return d
}

// copyCurl copies the request as a curl command, and shows any error in the status box.
func (d *detailPane) copyCurl(status *kit.Box) {
	record := d.record
	loop.Go(func(context.Context) func() {
		command, err := record.Curl()
		return func() {
			status.Set(kit.ErrorNotice(err))
			if err == nil && record.ID == d.record.ID {
				kit.Copy(command)
				d.curlButton.SetLabel("Copied")
			}
		}
	})
}

func (d *detailPane) clear() {
	d.shown = detailKey{}
	d.header.Hide()
	d.body.Set()
}

// hasFrameList reports whether an exchange's frames are shown as a list, rather than as one body.
func hasFrameList(e *traffic.Exchange) bool { return e.Frames > 1 || e.Kind == traffic.WebSocket }

func (d *detailPane) show(record traffic.Record) {
	d.record = record

	tab := d.pickedTab
	if tab == framesTab && !hasFrameList(&record.Exchange) {
		tab = responseTab
	}

	d.updateHeader(tab)
	if tab == framesTab {
		d.frames.show(record)
	}

	key := detailKey{
		id:       record.ID,
		tab:      tab,
		status:   record.Status,
		finished: record.Over,
		hasBody:  record.Frames == 1,
	}
	if key != d.shown {
		d.shown = key
		d.curlButton.SetLabel(copyCurlLabel)
		d.rebuildBody()
	}
}

func (d *detailPane) updateHeader(tab int) {
	e := &d.record.Exchange
	d.header.Show()
	d.tabs.Select(tab)

	framesButton := d.tabs.Button(framesTab)
	framesButton.SetShown(hasFrameList(e))
	framesButton.SetLabel(human.LabelWithCount("Frames", e.Frames))

	hasRequestLine := e.Method != ""
	d.hangUpButton.SetShown(!e.Over && e.Title == "Resent")
	isOurs := e.Relayed == nil // Another program's request would act on that program's task.
	d.resendButton.SetShown(hasRequestLine && isOurs && e.Kind != traffic.Webhook && e.Title != "Console")
	d.curlButton.SetShown(hasRequestLine)
}

func (d *detailPane) rebuildBody() {
	record := d.record
	key := d.shown
	if key.tab == framesTab {
		d.body.Set(kit.Grow(d.frames))
		return
	}

	d.builds.Replace(func(context.Context) func() {
		page := buildTab(key.tab, record).PadEach(0, theme.Margin, theme.Margin, theme.Margin)
		return func() {
			if d.shown == key {
				d.body.Set(kit.Grow(kit.NewScroll(page)))
			}
		}
	})
}
