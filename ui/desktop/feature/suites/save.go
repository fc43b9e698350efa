package suites

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

const secretsLeftOut = "Its secrets are not saved. To keep one with it, write {{name}} in its place."

func savedMessage(ref requests.Ref, hadSecrets bool) string {
	message := "Saved “" + human.Line(ref.Name(), 40) + "” in " + ref.File
	if hadSecrets {
		message += ", without its secrets"
	}

	return message
}

// saveDialog asks for the name and the file of an agent's new case.
type saveDialog struct {
	feature *Feature
	in      *workspace.Environment
	agent   agents.Agent

	name *kit.Input
	file *kit.Input
	// files are those that the case could go to, once they have been found.
	files []string

	// add and replace run in the background. Replace is nil if a case with the same name must stay.
	add     func(file, name string) (requests.Ref, error)
	replace func(requests.Ref) error
	onSaved func(requests.Ref)
}

func (f *Feature) newSaveDialog(agent agents.Agent) *saveDialog {
	d := &saveDialog{feature: f, in: f.index.in, agent: agent, name: kit.NewInput("")}
	d.file = newPathInput("", func() []string { return d.files })

	return d
}

func (d *saveDialog) show(title string, width float32, further ...kit.View) {
	f := d.feature
	last := f.lastSaved[d.agent.ID]
	if shown := f.host.ShownRequest(); shown.ID != "" {
		last = shown.File
	}

	guess := cmp.Or(requests.Shorten(last), workspace.Stem(d.agent.Name(), "agent"))
	d.file.SetText(guess)

	loop.Go(func(context.Context) func() {
		files := f.bench.FilesFor(d.in, d.agent)

		return func() {
			d.files = files
			if d.file.Text() == guess && !slices.Contains(files, last) {
				d.file.SetText(requests.Shorten(files[0]))
			}
		}
	})

	fields := append([]kit.View{kit.Labelled("Name", d.name), kit.Labelled("File, under requests/", d.file)}, further...)
	dialog := kit.FormDialog{Title: title, Verb: "Save", Width: width, Fields: fields, Submit: d.submit}

	dialog.Show(d.name, d.file)
	d.name.SelectAll()
}

func (d *saveDialog) submit(done func(error, ...kit.View)) {
	name := strings.TrimSpace(d.name.Text())
	file, err := requests.FilePath(requests.Root, d.file.Text())
	if err != nil {
		done(err)
		return
	}

	ref := requests.Ref{File: file, ID: name}
	finish := func(err error) {
		done(err)
		if err == nil {
			d.feature.lastSaved[d.agent.ID] = file
			d.onSaved(ref)
		}
	}
	replace := func() { d.feature.change(func() error { return d.replace(ref) }, finish) }

	d.feature.change(func() error {
		_, err := d.add(file, name)
		return err
	}, func(err error) {
		if errors.Is(err, requests.ErrNameTaken) && d.replace != nil {
			done(err, kit.NewButton(kit.Link, "Replace its message", replace))
			return
		}
		finish(err)
	})
}

// SaveRequest asks where to save what a composer holds.
func (f *Feature) SaveRequest(agent agents.Agent, composer Composer) error {
	draft, hadSecrets, err := composer.Draft()
	if err != nil {
		return err
	}

	d := f.newSaveDialog(agent)
	d.add = func(file, name string) (requests.Ref, error) {
		named := draft
		named.Name = name
		return f.bench.AddRequest(d.in, file, agent, named)
	}
	d.replace = func(ref requests.Ref) error { return f.bench.ReplaceRequest(d.in.Workspace, ref, draft) }
	d.onSaved = func(ref requests.Ref) {
		f.host.ReportDone(savedMessage(ref, hadSecrets))
		f.Tree.reveal(ref)
		f.host.Changed()
	}

	var note kit.View
	if hadSecrets {
		note = kit.NewText(secretsLeftOut, theme.Caption)
	}

	d.show("Save the request", dialogWidth, note)
	return nil
}

// SaveTest asks where to save a conversation with an agent, from its start to one of its runs, as a test.
func (f *Feature) SaveTest(agent agents.Agent, last run.ID) {
	loop.Go(func(context.Context) func() {
		test, err := f.bench.RecordTest(last, path.Join(requests.Root, "preview"))
		if err != nil {
			return func() { f.host.Report(err) }
		}

		unnamed := test.Case
		unnamed.Name = ""
		preview := strings.TrimSpace(yamldoc.Write(unnamed.Value()))

		return func() { f.askToSaveTest(agent, last, test, preview) }
	})
}

func (f *Feature) askToSaveTest(agent agents.Agent, last run.ID, test workbench.RecordedTest, preview string) {
	d := f.newSaveDialog(agent)
	d.name.SetText(test.Name)

	d.add = func(file, name string) (requests.Ref, error) {
		placed, err := f.bench.RecordTest(last, file) // Its paths depend on the file.
		if err != nil {
			return requests.Ref{}, err
		}

		placed.Name = name
		return f.bench.AddTest(d.in, file, agent, placed)
	}
	d.onSaved = func(ref requests.Ref) {
		f.host.ReportDone(savedMessage(ref, false))
		f.Tree.unfolded[ref.File] = true
		f.showInFile(ref)
	}

	turns := 0
	for _, turn := range test.AllTurns() {
		turns += 1 + len(turn.Answers)
	}

	summary := "It sends " + human.Count(turns, "turn") + ", and expects what the agent did. " +
		"You can edit it once it is saved."
	if len(test.Files) > 0 {
		summary += " The workspace gets a copy of " + human.Count(len(test.Files), "file") + " that you sent."
	}

	further := []kit.View{kit.NewText(summary, theme.MutedBody), code.NewViewer(syntax.YAML, preview).Rows(3, 14)}
	if test.LeftOut != "" {
		further = append(further, kit.NewText(test.LeftOut, theme.Body.WithColor(theme.Warning)))
	}

	d.show("Save as a test", 580, further...)
}
