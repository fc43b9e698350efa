package compose

import (
	"strings"

	"a2adesk/core/human"
	"a2adesk/core/run"
	"a2adesk/ui/kit"
	"a2adesk/ui/theme"
)

// options is the folded section that says how a request is delivered, and in which conversation.
type options struct {
	*kit.Box
	toggle     *kit.Button
	deliveries *kit.Switch
	context    *kit.Input
}

var deliveries = []run.Delivery{run.Stream, run.Instant}

func newOptions(host Host) *options {
	o := &options{context: kit.NewInput("A new conversation").Monospace()}
	o.deliveries = kit.NewSwitch(kit.Segment, []string{"Stream", "Instant reply"}, func(int) { o.relabel() })
	o.deliveries.Pad(3, 3).Card()
	o.context.OnChanged = func(string) { o.relabel() }
	details := kit.Hidden(kit.Column(12,
		kit.Column(3, kit.NewLabel("Delivery", theme.Body), kit.Row(0, o.deliveries)),
		kit.Column(3, kit.Row(0, kit.NewLabel("Context id", theme.Body), kit.Spacer(), kit.NewButton(kit.SmallLink, "Continue the run shown", func() {
			o.context.SetText(host.ShownContext())
			o.relabel()
		})), o.context),
	))
	o.toggle = kit.NewButton(kit.Plain, "", func() {
		details.SetShown(!details.Visible())
		o.toggle.SetIcon(kit.Disclosure(details.Visible()))
	}).WithIcon(kit.IconRight)
	o.Box = kit.Column(theme.Gap, kit.Row(0, o.toggle), details)
	return o
}

// relabel keeps a choice from acting unseen while the section is folded.
func (o *options) relabel() {
	label := "Delivery and conversation"
	if o.delivery() == run.Instant && o.deliveries.Button(0).Visible() {
		label += " · instant"
	}
	if id := o.contextID(); id != "" {
		label += " · in " + human.ShortID(id)
	}
	o.toggle.SetLabel(label)
}

func (o *options) setStreaming(offered bool) {
	if stream := o.deliveries.Button(0); stream.Visible() != offered {
		stream.SetShown(offered)
		if o.deliveries.Select(0); !offered {
			o.deliveries.Select(1)
		}
	}
	o.relabel()
}

func (o *options) delivery() run.Delivery { return deliveries[o.deliveries.Selected()] }

func (o *options) contextID() string { return strings.TrimSpace(o.context.Text()) }
