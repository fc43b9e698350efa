package tasks

import (
	"context"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// pushPane lists, shows, adds and deletes a task's push configs.
type pushPane struct {
	*kit.Box
	view   *View
	taskID string

	list     *kit.Box
	outcome  *kit.Box
	address  *kit.Input
	token    *kit.Input
	readCall callSlot
}

func newPushPane(v *View, taskID string) *pushPane {
	p := &pushPane{
		view:    v,
		taskID:  taskID,
		list:    kit.Column(6, kit.NewLabel("Asking the agent…", theme.MutedBody)),
		outcome: kit.Column(0),
		address: kit.NewInput("https://example.com/webhook").Monospace(),
		token:   kit.NewInput("Token, if any").Secret(),
	}
	p.address.OnSubmitted = p.createConfig
	p.token.OnSubmitted = p.createConfig

	inputs := kit.Row(theme.Spacing,
		kit.Grow(p.address),
		kit.FixedWidth(150, p.token),
		kit.NewButton(kit.Secondary, "Add config", p.createConfig),
	)
	form := kit.Labelled("Have the agent report to a webhook of yours", inputs)
	p.Box = kit.Column(12, p.list, p.outcome, form)

	p.reload()
	return p
}

// call makes a push config request. It shows any error, or else passes the response's configs to onSuccess.
func (p *pushPane) call(
	operation protocol.Operation,
	config protocol.PushConfig,
	onSuccess func([]protocol.PushConfig),
) {
	slot := &p.readCall
	if !operation.IsReadOnly() { // A change gets its own slot, so that a later call never cancels it.
		slot = new(callSlot)
	}

	config.TaskID = p.taskID
	var configs []protocol.PushConfig
	send := func(ctx context.Context, target client.Target) (err error) {
		configs, err = p.view.client.PushConfigs(ctx, target, operation, config)
		return err
	}

	p.view.call(slot, send, func(err error) {
		p.outcome.Set(kit.ErrorNotice(err))
		switch {
		case err == nil:
			onSuccess(configs)
		case operation == protocol.ListPush:
			p.list.Set()
		}
	})
}

func (p *pushPane) reload() { p.call(protocol.ListPush, protocol.PushConfig{}, p.showConfigs) }

func (p *pushPane) showConfigs(configs []protocol.PushConfig) {
	if len(configs) == 0 {
		p.list.Set(kit.NewLabel("The task has no push configs.", theme.MutedBody))
		return
	}

	rows := make([]kit.View, len(configs))
	for i, config := range configs {
		rows[i] = p.configRow(config)
	}
	p.list.Set(rows...)
}

func (p *pushPane) configRow(config protocol.PushConfig) kit.View {
	labels := kit.Column(2,
		kit.NewLabel(config.URL, theme.Code),
		kit.NewLabel(config.ID, theme.Caption),
	)
	return kit.Row(12,
		kit.Grow(labels),
		kit.NewButton(kit.Link, "Get", func() { p.getConfig(config.ID) }),
		kit.NewButton(kit.Link, "Delete…", func() { p.confirmDelete(config) }),
	).Pad(10, 8).Card()
}

func (p *pushPane) getConfig(id string) {
	p.call(protocol.GetPush, protocol.PushConfig{ID: id}, func(configs []protocol.PushConfig) {
		for _, config := range configs {
			p.outcome.Set(content.JSON(config.String()))
		}
	})
}

func (p *pushPane) confirmDelete(config protocol.PushConfig) {
	consequence := "The agent stops reporting on the task to " + human.Line(config.URL, 120) + "."
	kit.Confirm("Delete this push config?", consequence, "Delete", func() {
		p.call(protocol.DeletePush, protocol.PushConfig{ID: config.ID}, func([]protocol.PushConfig) { p.reload() })
	})
}

func (p *pushPane) createConfig() {
	config := protocol.PushConfig{URL: p.address.Text(), Token: strings.TrimSpace(p.token.Text())}
	p.call(protocol.CreatePush, config, func([]protocol.PushConfig) {
		p.address.SetText("")
		p.token.SetText("")
		p.reload()
	})
}
