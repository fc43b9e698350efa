package compose

import (
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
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

	// Each of these is an input under its label.
	requestMetadata *kit.Box
	metadata        *kit.Box
	partMetadata    *kit.Box
	extensions      *kit.Box
	references      *kit.Box
	outputModes     *kit.Box
	history         *kit.Box
	constraints     *kit.Box

	// Site agents have fields of their own, and none of the protocol's.
	isSite   bool
	a2aOnly  []kit.View
	siteOnly []kit.View
}

// extraField is an input that edits one string of a request's extras.
type extraField struct {
	input kit.TextField
	value extraValue
}

// extraValue points to one string of the extras.
type extraValue func(*agents.Extras) *string

func requestMetadataOf(x *agents.Extras) *string { return &x.RequestMetadata }
func metadataOf(x *agents.Extras) *string        { return &x.Metadata }
func partMetadataOf(x *agents.Extras) *string    { return &x.PartMetadata }
func referencesOf(x *agents.Extras) *string      { return &x.References }
func outputModesOf(x *agents.Extras) *string     { return &x.OutputModes }
func historyOf(x *agents.Extras) *string         { return &x.History }
func extensionsOf(x *agents.Extras) *string      { return &x.Extensions }
func constraintsOf(x *agents.Extras) *string     { return &x.Constraints }

func newOptions(c *Composer) *options {
	o := &options{composer: c}

	o.delivery = newDeliveryPicker(c.host.WebhookSettings(), func() {
		c.editor().extras.Delivery = o.delivery.selected()
		c.edited()
	})

	kit.WithoutVariables(o.delivery)
	o.context = kit.WithoutVariables(kit.NewInput("The open conversation's").Monospace())
	o.context.OnChanged = func(string) { c.refresh() }

	o.requestMetadata = o.addJSONField("Request metadata", newMetadataInput(), requestMetadataOf)
	o.metadata = o.addJSONField("Message metadata", newMetadataInput(), metadataOf)
	o.partMetadata = o.addJSONField("Metadata of the main part", newMetadataInput(), partMetadataOf)
	o.references = o.addField("Referenced tasks", kit.NewInput("Task ids"), referencesOf)
	o.outputModes = o.addField("Accepted output modes", kit.NewInput("Any"), outputModesOf)
	o.history = o.addField("History length", kit.NewInput("Default"), historyOf)
	o.extensions = o.addField("Extensions", kit.NewInput("URIs"), extensionsOf)
	o.constraints = o.addJSONField("Constraints", code.NewEditor(syntax.JSON, `{"max_price": 20}`), constraintsOf)
	editBody := kit.NewButton(kit.Link, "Edit the body before sending…", func() { c.Sender.send(sendEdited) })

	addParts := c.Attachments.addButtons()
	context := kit.Labelled("Context id", o.context)
	answerLimits := kit.Row(theme.Spacing, kit.Grow(o.outputModes), kit.FixedWidth(110, o.history))
	kit.WithoutVariables(answerLimits)

	o.a2aOnly = []kit.View{addParts, o.extensions, o.delivery, context, o.references, answerLimits}
	o.siteOnly = []kit.View{o.constraints, kit.Row(0, editBody)}

	o.details = kit.Column(12, o.siteOnly...)
	o.details.Add(addParts, o.requestMetadata, o.metadata, o.partMetadata, o.extensions, o.delivery)
	o.details.Add(context, o.references, answerLimits)

	o.toggle = kit.NewButton(kit.Plain, "", func() { o.setOpen(!o.details.Visible()) }).WithIcon(kit.IconRight)
	o.Box = kit.Column(theme.Spacing, kit.Row(0, o.toggle), kit.Hidden(o.details))

	return o
}

func newMetadataInput() *code.Editor {
	return code.NewEditor(syntax.JSON, `{"key": "value"}`).Rows(1, 8)
}

// addField ties an input to one of the extras, and returns it under its label.
func (o *options) addField(label string, input *kit.Input, value extraValue) *kit.Box {
	input.OnChanged = o.tie(input.Monospace(), value)
	return kit.Labelled(label, input)
}

func (o *options) addJSONField(label string, input *code.Editor, value extraValue) *kit.Box {
	input.OnChanged = o.tie(input, value)
	return kit.Labelled(label, input)
}

// tie lists a field, and returns the function that takes its edits.
func (o *options) tie(input kit.TextField, value extraValue) func(text string) {
	o.fields = append(o.fields, extraField{input: input, value: value})

	return func(text string) {
		extras := &o.composer.editor().extras
		*value(extras) = text
		o.composer.edited()
	}
}

func (o *options) contextID() string { return strings.TrimSpace(o.context.Text()) }

func (o *options) setOpen(open bool) {
	o.details.SetShown(open)
	o.toggle.SetIcon(kit.DisclosureIcon(open))
	o.composer.refresh()
}

// reveal unfolds the options, and focuses one.
func (o *options) reveal(field kit.View) {
	field.SetShown(true)
	o.setOpen(true)

	kit.Redraw()
	kit.RevealAndFocus(o.details)(field)
}

// check reports whether the metadata can be sent. If not, it says why and leads the user to it.
func (o *options) check() bool {
	extras := o.composer.editor().extras

	return o.checkMetadata("The request metadata", extras.RequestMetadata, o.requestMetadata) &&
		o.checkMetadata("The message metadata", extras.Metadata, o.metadata)
}

func (o *options) checkMetadata(name, text string, field *kit.Box) bool {
	_, err := request.ObjectText(name, text)
	if hint := code.UnquotedVariableHint(text); err != nil && hint != "" && o.composer.variables != nil {
		err = fault.From(err).WithHint(hint)
	}
	if err == nil && secret.IsMasked(text) {
		err = fault.New(fault.Usage, "%s holds %s in place of a secret, which was not stored", name, secret.Masked).
			WithHint("Type the secret in its place.")
	}

	o.composer.notice.report(err)
	if err != nil {
		o.reveal(field)
	}

	return err == nil
}

func (o *options) load(extras agents.Extras) {
	for _, field := range o.fields {
		field.input.SetText(*field.value(&extras))
	}

	o.delivery.pick(extras.Delivery)
}

func (o *options) setSite(isSite bool) {
	o.isSite = isSite

	for _, view := range o.siteOnly {
		view.SetShown(isSite)
	}

	for _, view := range o.a2aOnly {
		view.SetShown(!isSite)
	}

	// A site agent's requests have no place for metadata of their own. What is set stays, so that it can be removed.
	e := o.composer.editor()
	o.requestMetadata.SetShown(!isSite || (e != nil && e.extras.RequestMetadata != "") || kit.HasFocus(o.requestMetadata))

	if isSite {
		o.toggle.SetLabel("Constraints, metadata and body")
	} else {
		o.toggle.SetLabel("Attachments, metadata and delivery")
	}
}
