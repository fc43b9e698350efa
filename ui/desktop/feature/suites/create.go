package suites

import (
	"path"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
)

const dialogWidth = 440

// agentPicker picks one of the workspace's agents or of the saved ones.
type agentPicker struct {
	*kit.Select
	labels   []string
	mentions []string
	// mention is the picked agent's. It is empty if there are none.
	mention string
}

// newAgentPicker starts at the agent on screen.
func (f *Feature) newAgentPicker() *agentPicker {
	p := &agentPicker{}
	p.Select = kit.NewSelect(p.pick)

	for _, agent := range f.workspace().Agents {
		p.labels = append(p.labels, "@"+agent.Name)
		p.mentions = append(p.mentions, "@"+agent.Name)
	}
	for _, agent := range f.bench.Agents.Saved() {
		p.labels = append(p.labels, human.Line(agent.Name(), 80))
		p.mentions = append(p.mentions, f.bench.MentionOf(agent))
	}

	p.SetOptions(nil, -1, "There are no agents yet")
	if len(p.mentions) > 0 {
		p.pick(max(slices.Index(p.mentions, f.bench.MentionOf(f.host.ShownAgent())), 0))
	}

	return p
}

func (p *agentPicker) pick(index int) {
	p.mention = p.mentions[index]
	p.SetOptions(p.labels, index, "")
}

// askName shows a dialog with a name and any further fields. Prepare reads those, and returns the work that takes the
// name in the background. That returns what to do afterwards.
func (f *Feature) askName(title string, further kit.View, prepare func(name string) func() (then func(), err error)) {
	name := kit.NewInput("")

	submit := func(done func(error, ...kit.View)) {
		var then func()
		work := prepare(name.Text())

		f.change(func() (err error) {
			then, err = work()
			return err
		}, func(err error) {
			done(err)
			if err == nil {
				then()
			}
		})
	}

	fields := []kit.View{kit.Labelled("Name", name), further}
	kit.FormDialog{Title: title, Verb: "Create", Width: dialogWidth, Fields: fields, Submit: submit}.Show(name)
}

func emptyCase(name string) suite.Case {
	c := suite.Case{Name: name}
	c.Unfinished = &suite.Unfinished{}

	return c
}

// newRequest makes a file with one empty case, and opens that.
func (f *Feature) newRequest(folder string) {
	w := f.workspace()
	agent := f.newAgentPicker()

	f.askName("New request", kit.Labelled("Agent", agent.Select), func(name string) func() (func(), error) {
		picked := agent.mention

		return func() (func(), error) {
			mention, err := w.PortableAddress(folder, picked)
			if err != nil {
				return nil, err
			}

			ref, err := f.bench.Requests.AddCaseInNewFile(w, folder, mention, emptyCase(name))
			return func() { f.openInComposer(ref) }, err
		}
	})
}

func (f *Feature) newRequestIn(file string) {
	w := f.workspace()

	f.askName("New request in "+path.Base(file), nil, func(name string) func() (func(), error) {
		return func() (func(), error) {
			ref, err := requests.AddCase(w, file, "", emptyCase(name))
			return func() { f.openInComposer(ref) }, err
		}
	})
}

func (f *Feature) newFile(folder string) {
	w := f.workspace()
	agent := f.newAgentPicker()

	f.askName("New suite", kit.Labelled("Agent", agent.Select), func(typed string) func() (func(), error) {
		picked := agent.mention

		return func() (func(), error) {
			name, err := requests.FilePath(folder, typed)
			if err != nil {
				return nil, err
			}

			mention, err := w.PortableAddress(path.Dir(name), picked)
			if err != nil {
				return nil, err
			}

			return func() { f.host.ShowFile(name).focusEnd() }, f.bench.Requests.AddFile(w, name, mention)
		}
	})
}

func (f *Feature) newFolder(parent string) {
	w := f.workspace()

	f.askName("New folder", nil, func(typed string) func() (func(), error) {
		return func() (func(), error) {
			name, err := requests.FolderPath(parent, typed)
			if err != nil {
				return nil, err
			}

			return func() { f.Tree.reveal(requests.Ref{File: name}) }, f.bench.Requests.AddFolder(w, name)
		}
	})
}

func (f *Feature) importFile(folder, file string) {
	f.addFile(func(w *workspace.Workspace) (string, error) { return f.bench.Requests.Import(w, folder, file) })
}

// addFile makes a file in the background, and shows it.
func (f *Feature) addFile(add func(*workspace.Workspace) (name string, err error)) {
	w := f.workspace()

	var name string
	f.change(func() (err error) {
		name, err = add(w)
		return err
	}, func(err error) {
		f.host.Report(err)
		if err == nil {
			f.host.ShowFile(name)
		}
	})
}
