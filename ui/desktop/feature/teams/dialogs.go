package teams

import (
	"context"
	"strings"

	"a2adesk/core/team/llm"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// saveFunc saves what was typed in a dialog. It runs in the background.
type saveFunc func() error

// formDialog describes a dialog that stays open, showing the error, if saving fails.
type formDialog struct {
	title     string
	saveLabel string
	width     float32
	fields    []kit.View
	// prepareSave reads the fields, on the UI thread.
	prepareSave func() saveFunc
}

func (p *Page) showDialog(dialog formDialog) {
	var inputs []*kit.Input
	for _, field := range dialog.fields {
		if input, isInput := field.(*kit.Input); isInput {
			inputs = append(inputs, input)
		}
	}

	submit := func(done func(error, ...kit.View)) {
		save := dialog.prepareSave()
		loop.Go(func(context.Context) func() {
			err := save()

			return func() {
				done(err)
				p.host.Changed()
			}
		})
	}

	form := kit.FormDialog{
		Title:  dialog.title,
		Verb:   dialog.saveLabel,
		Width:  dialog.width,
		Fields: dialog.fields,
		Submit: submit,
	}
	form.Show(inputs...)
}

func (p *Page) showRenameDialog() {
	name := kit.NewInput("The team's name")
	name.SetText(p.saved.Name)

	p.showDialog(formDialog{
		title:       "Rename the team",
		saveLabel:   "Rename",
		width:       420,
		fields:      []kit.View{name},
		prepareSave: func() saveFunc { return p.prepareRename(name.Text()) },
	})

	name.SelectAll()
}

// prepareRename returns the function that renames the team. If its file is renamed too, unsaved edits follow that.
func (p *Page) prepareRename(name string) saveFunc {
	before := p.saved
	unsaved := p.unsaved()

	return func() error {
		after, err := p.bench.Teams.Rename(before.ID, name)
		if err != nil || before.Path == "" || after.Path == before.Path {
			return err
		}
		return unsaved.Move(before.Path, after.Path)
	}
}

func (p *Page) showModelDialog() {
	const help = "This applies to every team with no saved plan. " +
		"The model is sent the request and the specialists' cards, and its plan is shown before it runs."

	address := kit.NewInput("Off").Monospace()
	model := kit.NewInput("").Monospace()
	key := kit.NewInput("If it needs one").Secret()

	current := p.bench.Planner()
	address.SetText(current.URL)
	model.SetText(current.Model)
	key.SetText(current.Key)

	prepareSave := func() saveFunc {
		planner := llm.Planner{
			URL:   strings.TrimSpace(address.Text()),
			Model: strings.TrimSpace(model.Text()),
			Key:   strings.TrimSpace(key.Text()),
		}
		if planner.URL == "" {
			planner = llm.Planner{}
		}

		return func() error { return p.bench.SetPlanner(planner) }
	}

	p.showDialog(formDialog{
		title:     "Plan with a language model",
		saveLabel: "Save",
		width:     520,
		fields: []kit.View{
			kit.NewText(help, theme.MutedBody),
			kit.NewLabel("OpenAI-compatible URL, such as http://localhost:11434/v1", theme.Body),
			address,
			kit.NewLabel("Model", theme.Body),
			model,
			kit.NewLabel("Key, kept until A2A Desk closes", theme.Body),
			key,
		},
		prepareSave: prepareSave,
	})
}
