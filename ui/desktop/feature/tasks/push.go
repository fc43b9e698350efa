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
	view           *View
	taskID         string
	list, outcome  *kit.Box
	address, token *kit.Input
	// A change is never given up for a later read.
	reading request
}

func newPushPane(v *View, taskID string) *pushPane {
	p := &pushPane{view: v, taskID: taskID, list: kit.Column(6, kit.NewLabel("Asking the agent…", theme.Quiet)), outcome: kit.Column(0)}
	p.address = kit.NewInput("https://example.com/webhook").Monospace()
	p.token = kit.NewInput("Token, if any").Secret()
	p.address.OnSubmitted = p.create
	p.token.OnSubmitted = p.create
	p.Box = kit.Column(12, p.list, p.outcome, kit.Column(3,
		kit.NewLabel("Have the agent report to a webhook of yours", theme.Body),
		kit.Row(theme.Gap, kit.Grow(p.address), kit.Fixed(150, p.token), kit.NewButton(kit.Secondary, "Add config", p.create))))
	p.reload()
	return p
}

func (p *pushPane) call(operation protocol.Operation, config protocol.PushConfig, then func([]protocol.PushConfig)) {
	latest := new(request)
	if operation.Reads() {
		latest = &p.reading
	}

	config.TaskID = p.taskID
	var configs []protocol.PushConfig
	p.view.call(latest, func(ctx context.Context, target client.Target) (err error) {
		configs, err = p.view.client.PushConfigs(ctx, target, operation, config)
		return err
	}, func(err error) {
		p.outcome.Set(kit.Problem(err))
		if err == nil {
			then(configs)
		} else if operation == protocol.ListPush {
			p.list.Set()
		}
	})
}

func (p *pushPane) reload() {
	p.call(protocol.ListPush, protocol.PushConfig{}, func(configs []protocol.PushConfig) {
		rows := make([]kit.View, len(configs))
		for i, config := range configs {
			rows[i] = p.row(config)
		}

		p.list.Set(rows...)
		if len(rows) == 0 {
			p.list.Set(kit.NewLabel("The task has no push configs.", theme.Quiet))
		}
	})
}

func (p *pushPane) row(config protocol.PushConfig) kit.View {
	named := protocol.PushConfig{ID: config.ID}
	return kit.Row(12,
		kit.Grow(kit.Column(2, kit.NewLabel(config.URL, theme.Code), kit.NewLabel(config.ID, theme.Caption))),
		kit.NewButton(kit.Link, "Get", func() {
			p.call(protocol.GetPush, named, func(got []protocol.PushConfig) {
				for _, one := range got {
					p.outcome.Set(content.JSON(one.String()))
				}
			})
		}),
		kit.NewButton(kit.Link, "Delete…", func() {
			kit.Confirm("Delete this push config?", "The agent stops reporting on the task to "+human.Line(config.URL, 120)+".", "Delete", func() {
				p.call(protocol.DeletePush, named, func([]protocol.PushConfig) { p.reload() })
			})
		}),
	).Pad(10, 8).Card()
}

func (p *pushPane) create() {
	p.call(protocol.CreatePush, protocol.PushConfig{URL: p.address.Text(), Token: strings.TrimSpace(p.token.Text())}, func([]protocol.PushConfig) {
		p.address.SetText("")
		p.token.SetText("")
		p.reload()
	})
}
