package suites

import (
	"path"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxChoices is how many paths a field's menu lists. Any other can be typed.
const maxChoices = 200

// placeFunc gives the place of each file and case after a change.
type placeFunc = func(requests.Ref) requests.Ref

func caseMoved(from, to requests.Ref) placeFunc {
	return func(ref requests.Ref) requests.Ref {
		if ref == from {
			return to
		}
		return ref
	}
}

// newPathInput returns an input for a path, with a menu of some, which the Down key opens too.
func newPathInput(placeholder string, choices func() []string) *kit.Input {
	input := kit.NewInput(placeholder)

	showChoices := func() {
		names := choices()

		var items []kit.MenuItem
		for _, name := range names[:min(len(names), maxChoices)] {
			short := requests.Shorten(name)
			items = append(items, kit.MenuItem{Label: short, Action: func() { input.SetText(short) }})
		}
		if items == nil {
			items = []kit.MenuItem{{Label: "None yet"}}
		}

		kit.ShowMenu(input, items...)
	}

	input.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyDown {
			showChoices()
		}
		return key.Name == fyne.KeyDown
	}

	return input.WithTrailing(kit.NewIconButton(kit.IconDown, "Choose from the list", showChoices).WithoutTabStop())
}

// askToRearrange shows a dialog with one input, whose text is passed to some work in the background.
func (f *Feature) askToRearrange(
	r row,
	dialog kit.FormDialog,
	input *kit.Input,
	work func(w *workspace.Workspace, typed string) (placeFunc, error),
) {
	dialog.Width = dialogWidth
	dialog.Submit = func(done func(error, ...kit.View)) {
		typed := input.Text()
		apply := func(w *workspace.Workspace) (placeFunc, error) { return work(w, typed) }

		f.rearrange(r.ref, apply, func(err error) { done(err) })
	}

	dialog.Show(input)
	input.SelectAll()
}

func (r row) title() string {
	switch r.kind {
	case caseRow:
		return r.ref.Name()
	case fileRow:
		return strings.TrimSuffix(path.Base(r.ref.File), ".yaml")
	default:
		return path.Base(r.ref.File)
	}
}

func (r row) quoted() string { return "“" + human.Line(r.title(), 40) + "”" }

func (f *Feature) rename(r row) {
	input := kit.NewInput("")
	input.SetText(r.title())

	dialog := kit.FormDialog{Title: "Rename " + r.quoted(), Verb: "Rename", Fields: []kit.View{input}}
	f.askToRearrange(r, dialog, input, func(w *workspace.Workspace, typed string) (placeFunc, error) {
		if r.kind == caseRow {
			renamed, err := f.bench.Requests.RenameCase(w, r.ref, typed)
			return caseMoved(r.ref, renamed), err
		}

		pathOf := requests.FilePath
		if r.kind == folderRow {
			pathOf = requests.FolderPath
		}

		to, err := pathOf(path.Dir(r.ref.File), typed)
		if err != nil {
			return nil, err
		}
		return f.moveEntry(w, r.entry(), to)
	})
}

func (f *Feature) moveEntry(w *workspace.Workspace, moved requests.Entry, to string) (placeFunc, error) {
	if err := f.bench.Requests.Move(w, moved, to); err != nil {
		return nil, err
	}

	return func(ref requests.Ref) requests.Ref {
		ref.File = requests.Moved(ref.File, moved.Name, to)
		return ref
	}, nil
}

// destinations returns the other files for a case, and the other folders for a file or a folder.
func (f *Feature) destinations(r row) []string {
	var names []string
	for _, entry := range f.index.entries {
		if entry.IsFolder == (r.kind != caseRow) && !workspace.IsAtOrUnder(entry.Name, r.ref.File) {
			names = append(names, entry.Name)
		}
	}

	return names
}

func (f *Feature) move(r row) {
	choices := func() []string { return f.destinations(r) }
	dialog := kit.FormDialog{Title: "Move " + r.quoted(), Verb: "Move"}

	if r.kind == caseRow {
		const help = "A new name makes a file. In one that exists, the case goes to that file's agent."

		input := newPathInput("", choices)
		dialog.Fields = []kit.View{kit.Labelled("To the file", input), kit.NewText(help, theme.Caption)}

		f.askToRearrange(r, dialog, input, func(w *workspace.Workspace, typed string) (placeFunc, error) {
			file, err := requests.FilePath(requests.Root, typed)
			if err != nil {
				return nil, err
			}

			moved, err := f.bench.Requests.MoveCase(w, r.ref, file)
			return caseMoved(r.ref, moved), err
		})
		return
	}

	input := newPathInput("The top of the tree", choices)
	dialog.Fields = []kit.View{kit.Labelled("To the folder", input)}

	f.askToRearrange(r, dialog, input, func(w *workspace.Workspace, typed string) (placeOf placeFunc, err error) {
		folder := requests.Root
		if strings.TrimSpace(typed) != "" {
			folder, err = requests.FolderPath(requests.Root, typed)
		}
		if err != nil {
			return nil, err
		}

		return f.moveEntry(w, r.entry(), path.Join(folder, path.Base(r.ref.File)))
	})
}

func (f *Feature) duplicate(r row) {
	library := f.bench.Requests
	if r.kind == fileRow {
		f.addFile(func(w *workspace.Workspace) (string, error) { return library.Duplicate(w, r.ref.File) })
		return
	}

	w := f.workspace()

	var copied requests.Ref
	f.change(func() (err error) {
		copied, err = library.DuplicateCase(w, r.ref)
		return err
	}, func(err error) {
		f.host.Report(err)
		if err == nil {
			f.Tree.reveal(copied)
		}
	})
}

func (f *Feature) confirmDelete(r row) {
	consequence := "It is removed from " + r.ref.File + "."
	switch r.kind {
	case fileRow:
		consequence = r.ref.File + " is deleted, with all its cases."
	case folderRow:
		consequence = r.ref.File + " is deleted, with its " + human.Count(len(f.index.filesUnder(r.ref.File)), "suite") + "."
	default:
	}

	remove := func(w *workspace.Workspace) (placeFunc, error) {
		if r.kind == caseRow {
			if err := f.bench.Requests.RemoveCase(w, r.ref); err != nil {
				return nil, err
			}
			return caseMoved(r.ref, requests.Ref{}), nil
		}

		placeOf := func(ref requests.Ref) requests.Ref {
			if workspace.IsAtOrUnder(ref.File, r.ref.File) {
				return requests.Ref{}
			}
			return ref
		}
		return placeOf, f.bench.Requests.Remove(w, r.entry())
	}

	kit.Confirm("Delete "+r.quoted()+"?", consequence+" Its runs stay in the history.", "Delete", func() {
		f.rearrange(r.ref, remove, f.host.Report)
	})
}
