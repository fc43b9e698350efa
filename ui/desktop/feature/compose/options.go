package compose

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// options is the folded section with all that goes with the main part, and how the answer is to come.
type options struct {
	*kit.Box
	composer *Composer
	toggle   *kit.Button
	details  *kit.Box
	delivery *deliveryPicker
	context  *kit.Input
	fields   []extraField
	// Site agents have their own fields, and none of the protocol's.
	forSites, forA2A []kit.View
}

// extraField is a box for one of the extras.
type extraField struct {
	name  string
	input *kit.Input
	of    func(*agents.Extras) *string
}

func newOptions(c *Composer) *options {
	o := &options{composer: c, context: kit.NewInput("A new conversation").Monospace()}
	o.delivery = newDeliveryPicker(c.host.Webhook(), func() {
		c.editor().extras.Delivery = o.delivery.chosen()
		c.edited()
		o.relabel()
	})

	o.context.OnChanged = func(string) { o.relabel() }
	conversation := kit.Column(3, kit.Row(0, kit.NewLabel("Context id", theme.Body), kit.Spacer(), kit.NewButton(kit.SmallLink, "Continue the run shown", func() {
		o.context.SetText(c.host.ShownContext())
		o.relabel()
	})), o.context)

	metadata := o.field("Metadata", kit.NewInput(`{"key": "value"}`).Lines(1, 8), func(x *agents.Extras) *string { return &x.Metadata })
	o.forA2A = []kit.View{
		c.attachButtons(), o.delivery, conversation,
		o.field("Referenced tasks", kit.NewInput("Task ids"), func(x *agents.Extras) *string { return &x.References }),
		kit.Row(theme.Gap,
			kit.Grow(o.field("Accepted output modes", kit.NewInput("Any"), func(x *agents.Extras) *string { return &x.OutputModes })),
			kit.Fixed(110, o.field("History length", kit.NewInput("Default"), func(x *agents.Extras) *string { return &x.History }))),
		o.field("Extensions", kit.NewInput("URIs"), func(x *agents.Extras) *string { return &x.Extensions }),
	}

	o.forSites = []kit.View{
		o.field("Constraints", kit.NewInput(`{"max_price": 20}`).Lines(1, 8), func(x *agents.Extras) *string { return &x.Constraints }),
		kit.Row(0, kit.NewButton(kit.Link, "Edit the body before sending…", func() { c.send(sendEdited) })),
	}

	o.details = kit.Hidden(kit.Column(12, slices.Concat(o.forA2A, []kit.View{metadata}, o.forSites)...))
	o.toggle = kit.NewButton(kit.Plain, "", func() { o.unfold(!o.details.Visible()) }).WithIcon(kit.IconRight)
	o.Box = kit.Column(theme.Gap, kit.Row(0, o.toggle), o.details)
	return o
}

func (o *options) field(name string, input *kit.Input, of func(*agents.Extras) *string) *kit.Box {
	o.fields = append(o.fields, extraField{name, input.Monospace(), of})
	input.OnChanged = func(text string) {
		*of(&o.composer.editor().extras) = text
		o.composer.edited()
		o.relabel()
	}
	return kit.Column(3, kit.NewLabel(name, theme.Body), input)
}

func (o *options) unfold(open bool) {
	o.details.SetShown(open)
	o.toggle.SetIcon(kit.Disclosure(open))
}

func (o *options) load(extras agents.Extras) {
	for _, field := range o.fields {
		field.input.SetText(*field.of(&extras))
	}
	o.delivery.picked = slices.Index(deliveries, extras.Delivery)
	o.delivery.offer(o.delivery.offers)
	o.relabel()
}

func (o *options) setSite(isSite bool) {
	for _, view := range o.forSites {
		view.SetShown(isSite)
	}

	for _, view := range o.forA2A {
		view.SetShown(!isSite)
	}

	o.relabel()
}

// relabel keeps a choice from acting unseen while the section is folded.
func (o *options) relabel() {
	words := []string{"Attachments, metadata and delivery"}
	if !o.delivery.Visible() {
		words[0] = "Constraints, metadata and body"
	} else if chosen := o.delivery.unusual(); chosen != "" {
		words = append(words, chosen)
	}

	if id := o.contextID(); id != "" {
		words = append(words, "in "+human.ShortID(id))
	}

	filled := 0
	for _, field := range o.fields {
		if strings.TrimSpace(field.input.Text()) != "" {
			filled++
		}
	}

	if filled > 0 {
		words = append(words, human.Number(filled)+" set")
	}

	o.toggle.SetLabel(strings.Join(words, " · "))
}

func (o *options) contextID() string { return strings.TrimSpace(o.context.Text()) }
