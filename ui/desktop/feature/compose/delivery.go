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

// The deliveries in order of preference, and their labels.
var (
	deliveries     = []run.Delivery{run.Stream, run.Instant, run.Poll, run.Push}
	deliveryLabels = []string{"Stream", "Instant reply", "Polling", "Webhook"}
)

// deliveryPicker chooses among the deliveries that the agent offers.
type deliveryPicker struct {
	*kit.Box
	buttons       *kit.Switch
	webhookFields *kit.Box
	publicURL     *kit.Input
	port          *kit.Input

	isOffered func(run.Delivery) bool
	// defaultIndex is the first delivery on offer. It applies until the user picks another.
	defaultIndex int
	// pickedIndex is the user's choice, or -1.
	pickedIndex int
}

func newDeliveryPicker(settings webhook.Settings, onChanged func()) *deliveryPicker {
	d := &deliveryPicker{
		publicURL:   kit.NewInput("None: agents on this machine only").Monospace(),
		port:        kit.NewInput("Any").Monospace(),
		isOffered:   func(run.Delivery) bool { return true },
		pickedIndex: -1,
	}

	d.publicURL.SetText(settings.PublicURL)
	if settings.Port != 0 {
		d.port.SetText(strconv.Itoa(int(settings.Port)))
	}

	d.publicURL.OnChanged = d.showDefaultPort
	d.showDefaultPort(settings.PublicURL)

	d.webhookFields = kit.Row(theme.Spacing,
		kit.Grow(kit.Labelled("Public URL of a tunnel", d.publicURL)),
		kit.FixedWidth(80, kit.Labelled("Local port", d.port)),
	).PadEach(8, 0, 0, 0)

	d.buttons = kit.NewSwitch(kit.Segment, deliveryLabels, func(index int) {
		d.pickedIndex = index
		d.webhookFields.SetShown(d.selected() == run.Push)
		onChanged()
	})
	d.buttons.Pad(3, 3).Card()

	d.Box = kit.Column(3,
		kit.NewLabel("Delivery", theme.Body),
		kit.Row(0, d.buttons),
		kit.Hidden(d.webhookFields),
	)

	return d
}

// showDefaultPort says which port is used if none is typed. A tunnel needs a fixed one.
func (d *deliveryPicker) showDefaultPort(publicURL string) {
	if strings.TrimSpace(publicURL) == "" {
		d.port.SetPlaceholder("Any")
	} else {
		d.port.SetPlaceholder(strconv.Itoa(webhook.TunnelPort))
	}
}

// limitTo hides the deliveries that are not on offer.
func (d *deliveryPicker) limitTo(isOffered func(run.Delivery) bool) {
	d.isOffered = isOffered
	d.refresh()
}

// pick restores the user's choice. An empty delivery means the default.
func (d *deliveryPicker) pick(delivery run.Delivery) {
	d.pickedIndex = slices.Index(deliveries, delivery)
	d.refresh()
}

func (d *deliveryPicker) refresh() {
	for i, delivery := range deliveries {
		d.buttons.Button(i).SetShown(d.isOffered(delivery))
	}

	d.defaultIndex = slices.IndexFunc(deliveries, d.isOffered)
	if d.pickedIndex >= 0 && d.isOffered(deliveries[d.pickedIndex]) {
		d.buttons.Select(d.pickedIndex)
	} else {
		d.buttons.Select(d.defaultIndex)
	}

	d.webhookFields.SetShown(d.selected() == run.Push)
}

func (d *deliveryPicker) selected() run.Delivery { return deliveries[d.buttons.Selected()] }

func (d *deliveryPicker) isDefault() bool { return d.buttons.Selected() == d.defaultIndex }

// webhookSettings reads the webhook's fields. A bad port is an error only if the delivery is push.
func (d *deliveryPicker) webhookSettings() (webhook.Settings, error) {
	portText := strings.TrimSpace(d.port.Text())
	port, err := strconv.ParseUint(portText, 10, 16)

	settings := webhook.Settings{PublicURL: strings.TrimSpace(d.publicURL.Text()), Port: uint16(port)}
	if err != nil && portText != "" && d.selected() == run.Push {
		return settings, fault.New(fault.Usage, "The webhook's port must be a number up to 65535, not %q", portText)
	}

	return settings, nil
}
