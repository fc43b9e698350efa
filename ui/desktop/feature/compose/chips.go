package compose

import (
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

const maxChipLength = 36

// chips shows every option that is set, so that none applies unseen. A click on one leads to its field.
type chips struct {
	flow    *kit.Box
	options *options
	shown   []chip
}

type chip struct {
	label string
	field kit.View
}

func newChips(c *Composer) *chips { return &chips{flow: kit.Flow(6), options: c.options} }

func (c *chips) refresh(extras agents.Extras) {
	all := c.list(extras)
	if slices.Equal(all, c.shown) {
		return
	}
	c.shown = all

	var views []kit.View
	for _, chip := range all {
		views = append(views, kit.NewButton(kit.Chip, chip.label, func() { c.options.reveal(chip.field) }))
	}

	c.flow.Set(views...)
}

func (c *chips) list(extras agents.Extras) []chip {
	o := c.options

	var all []chip
	add := func(prefix, value string, field kit.View) {
		value = strings.TrimSpace(value)
		if value != "" {
			all = append(all, chip{label: human.Line(prefix+value, maxChipLength), field: field})
		}
	}

	add("", summarise(extras.RequestMetadata), o.requestMetadata)
	add("message ", summarise(extras.Metadata), o.metadata)
	add("part ", summarise(extras.PartMetadata), o.partMetadata)
	add("constraints ", summarise(extras.Constraints), o.constraints)

	if count := len(extras.ExtensionURIs()); count > 0 {
		add("", human.Count(count, "extension"), o.extensions)
	}
	if !o.isSite && !o.delivery.isDefault() {
		add("", deliveryLabels[o.delivery.buttons.Selected()], o.delivery)
	}

	add("accepts ", extras.OutputModes, o.outputModes)
	add("history ", extras.History, o.history)
	add("refers to ", extras.References, o.references)
	add("in context ", human.ShortID(o.contextID()), o.context)

	return all
}

// summarise puts typed JSON on one line, without its secrets.
func summarise(text string) string {
	const maxSummarised = 4 << 10 // It is done at every key.

	if len(text) > maxSummarised {
		return human.Bytes(int64(len(text))) + " of JSON"
	}

	return answer.SummariseData(secret.Mask(nil).Data(text))
}
