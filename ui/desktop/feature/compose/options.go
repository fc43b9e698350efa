package compose

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// options is the folding section with the delivery, and everything that is sent along with the main part.
type options struct {
	*kit.Box
	composer *Composer
	toggle   *kit.Button
	details  *kit.Box
	delivery *deliveryPicker
	context  *kit.Input
	fields   []extraField

	// Site agents have fields of their own, and none of the protocol's.
	a2aOnly  []kit.View
	siteOnly []kit.View
}

// extraField is an input that edits one string of a request's extras.
type extraField struct {
	input *kit.Input
	value extraValue
}

// extraValue points to one string of the extras.
type extraValue func(*agents.Extras) *string

func metadataOf(x *agents.Extras) *string     { return &x.Metadata }
func partMetadataOf(x *agents.Extras) *string { return &x.PartMetadata }
func referencesOf(x *agents.Extras) *string   { return &x.References }
func outputModesOf(x *agents.Extras) *string  { return &x.OutputModes }
func historyOf(x *agents.Extras) *string      { return &x.History }
func extensionsOf(x *agents.Extras) *string   { return &x.Extensions }
func constraintsOf(x *agents.Extras) *string  { return &x.Constraints }

func newOptions(c *Composer) *options {
	o := &options{composer: c}

	o.delivery = newDeliveryPicker(c.host.WebhookSettings(), func() {
		c.editor().extras.Delivery = o.delivery.selected()
		c.edited()
		o.updateSummary()
	})

	o.context = kit.NewInput("A new conversation").Monospace()
	o.context.OnChanged = func(string) { o.updateSummary() }

	metadata := o.addField("Message metadata", newMetadataInput(), metadataOf)
	partMetadata := o.addField("Metadata of the main part", newMetadataInput(), partMetadataOf)
	references := o.addField("Referenced tasks", kit.NewInput("Task ids"), referencesOf)
	outputModes := o.addField("Accepted output modes", kit.NewInput("Any"), outputModesOf)
	history := o.addField("History length", kit.NewInput("Default"), historyOf)
	extensions := o.addField("Extensions", kit.NewInput("URIs"), extensionsOf)
	constraints := o.addField("Constraints", kit.NewInput(`{"max_price": 20}`).MultiLine(1, 8), constraintsOf)
	editBody := kit.NewButton(kit.Link, "Edit the body before sending…", func() { c.send(sendEdited) })

	o.a2aOnly = []kit.View{
		c.attachments.addButtons(),
		o.delivery,
		o.contextField(),
		references,
		kit.Row(theme.Spacing, kit.Grow(outputModes), kit.FixedWidth(110, history)),
		extensions,
	}
	o.siteOnly = []kit.View{
		constraints,
		kit.Row(0, editBody),
	}

	o.details = kit.Column(12, o.a2aOnly...)
	o.details.Add(metadata, partMetadata)
	o.details.Add(o.siteOnly...)

	o.toggle = kit.NewButton(kit.Plain, "", func() { o.setOpen(!o.details.Visible()) }).WithIcon(kit.IconRight)
	o.Box = kit.Column(theme.Spacing, kit.Row(0, o.toggle), kit.Hidden(o.details))

	return o
}

func newMetadataInput() *kit.Input {
	return kit.NewInput(`{"key": "value"}`).MultiLine(1, 8).Monospace()
}

// addField ties an input to one of the extras, and returns it under its label.
func (o *options) addField(label string, input *kit.Input, value extraValue) *kit.Box {
	o.fields = append(o.fields, extraField{input: input.Monospace(), value: value})

	input.OnChanged = func(text string) {
		extras := &o.composer.editor().extras
		*value(extras) = text
		o.composer.edited()
		o.updateSummary()
	}

	return kit.Labelled(label, input)
}

func (o *options) contextField() kit.View {
	useShown := kit.NewButton(kit.SmallLink, "Continue the run shown", func() {
		o.context.SetText(o.composer.host.ShownContextID())
		o.updateSummary()
	})
	heading := kit.Row(0, kit.NewLabel("Context id", theme.Body), kit.Spacer(), useShown)

	return kit.Column(3, heading, o.context)
}

func (o *options) contextID() string { return strings.TrimSpace(o.context.Text()) }

func (o *options) setOpen(open bool) {
	o.details.SetShown(open)
	o.toggle.SetIcon(kit.DisclosureIcon(open))
}

func (o *options) load(extras agents.Extras) {
	for _, field := range o.fields {
		field.input.SetText(*field.value(&extras))
	}

	o.delivery.pick(extras.Delivery)
	o.updateSummary()
}

func (o *options) setSite(isSite bool) {
	for _, view := range o.siteOnly {
		view.SetShown(isSite)
	}

	for _, view := range o.a2aOnly {
		view.SetShown(!isSite)
	}

	o.updateSummary()
}

// updateSummary lists on the toggle what is set, so that no option applies unseen while the section is folded.
func (o *options) updateSummary() {
	isSite := !o.delivery.Visible()

	title := "Attachments, metadata and delivery"
	if isSite {
		title = "Constraints, metadata and body"
	}

	summary := []string{title}
	if !isSite && !o.delivery.isDefault() {
		summary = append(summary, string(o.delivery.selected()))
	}
	if id := o.contextID(); id != "" {
		summary = append(summary, "in "+human.ShortID(id))
	}
	if filled := o.filledCount(); filled > 0 {
		summary = append(summary, human.Number(filled)+" set")
	}

	o.toggle.SetLabel(strings.Join(summary, " · "))
}

func (o *options) filledCount() int {
	count := 0
	for _, field := range o.fields {
		if strings.TrimSpace(field.input.Text()) != "" {
			count++
		}
	}

	return count
}
