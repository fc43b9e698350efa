package compose

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var deliveries = []run.Delivery{run.Stream, run.Instant, run.Poll, run.Push}

// deliveryPicker chooses how the answer is to come, from the ways that the agent offers.
type deliveryPicker struct {
	*kit.Box
	ways         *kit.Switch
	webhook      *kit.Box
	public, port *kit.Input
	// usual is the first way on offer, which holds until the user picks another.
	usual, picked int
	offers        func(run.Delivery) bool
}

func newDeliveryPicker(settings webhook.Settings, changed func()) *deliveryPicker {
	d := &deliveryPicker{public: kit.NewInput("None: agents on this machine only").Monospace(), port: kit.NewInput("Any").Monospace(), picked: -1}
	d.offers = func(run.Delivery) bool { return true }
	d.public.SetText(settings.PublicURL)
	if settings.Port != 0 {
		d.port.SetText(strconv.Itoa(int(settings.Port)))
	}

	d.public.OnChanged = func(text string) {
		d.port.SetPlaceholder(map[bool]string{true: "Any", false: strconv.Itoa(webhook.TunnelPort)}[strings.TrimSpace(text) == ""])
	}
	d.public.OnChanged(settings.PublicURL)
	d.webhook = kit.Hidden(kit.Row(theme.Gap,
		kit.Grow(kit.Column(3, kit.NewLabel("Public URL of a tunnel", theme.Body), d.public)),
		kit.Fixed(80, kit.Column(3, kit.NewLabel("Local port", theme.Body), d.port))).PadEach(8, 0, 0, 0))

	d.ways = kit.NewSwitch(kit.Segment, []string{"Stream", "Instant reply", "Polling", "Webhook"}, func(i int) {
		d.picked = i
		d.webhook.SetShown(d.chosen() == run.Push)
		changed()
	})

	d.ways.Pad(3, 3).Card()
	d.Box = kit.Column(3, kit.NewLabel("Delivery", theme.Body), kit.Row(0, d.ways), d.webhook)
	return d
}

func (d *deliveryPicker) offer(offers func(run.Delivery) bool) {
	d.offers = offers
	for i, delivery := range deliveries {
		d.ways.Button(i).SetShown(offers(delivery))
	}

	d.usual = slices.IndexFunc(deliveries, offers)
	if d.picked >= 0 && offers(deliveries[d.picked]) {
		d.ways.Select(d.picked)
	} else {
		d.ways.Select(d.usual)
	}

	d.webhook.SetShown(d.chosen() == run.Push)
}

func (d *deliveryPicker) chosen() run.Delivery { return deliveries[d.ways.Selected()] }

// unusual names the delivery, unless it is the one that needs no saying.
func (d *deliveryPicker) unusual() string {
	if d.ways.Selected() == d.usual {
		return ""
	}
	return string(d.chosen())
}

func (d *deliveryPicker) settings() (webhook.Settings, error) {
	settings := webhook.Settings{PublicURL: strings.TrimSpace(d.public.Text())}
	text := strings.TrimSpace(d.port.Text())
	port, err := strconv.ParseUint(text, 10, 16)
	settings.Port = uint16(port)
	if err != nil && text != "" && d.chosen() == run.Push {
		return settings, fault.New(fault.Usage, "The webhook's port must be a number up to 65535, not %q", text)
	}
	return settings, nil
}
