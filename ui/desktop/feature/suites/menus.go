package suites

import (
	"path"
	"slices"

	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
)

// maxFound is how many files and cases a search returns.
const maxFound = 200

// root stands for all the requests.
var root = requests.Ref{File: requests.Root}

// AddMenu lists what can be done with the requests as a whole.
func (f *Feature) AddMenu() []kit.MenuItem {
	runAll := kit.MenuItem{Label: "Run all the requests", StartsGroup: true}
	if len(f.index.entries) > 0 {
		runAll.Action = f.runAction(root)
	}

	return append(f.additions(requests.Root), runAll)
}

func (f *Feature) additions(folder string) []kit.MenuItem {
	return []kit.MenuItem{
		{Label: "New request…", Action: func() { f.newRequest(folder) }},
		{Label: "New suite…", Action: func() { f.newFile(folder) }},
		{Label: "New folder of requests…", Action: func() { f.newFolder(folder) }},
		{Label: "Import a suite…", Action: func() { kit.PickFile(func(file string) { f.importFile(folder, file) }) }},
	}
}

func (f *Feature) menu(r row) []kit.MenuItem {
	items := []kit.MenuItem{{Label: "Run", Action: f.runAction(r.ref)}}

	switch r.kind {
	case folderRow:
		items = append(items, f.additions(r.ref.File)...)
		items[1].StartsGroup = true
	case fileRow:
		items = append(items, kit.MenuItem{Label: "New request…", Action: func() { f.newRequestIn(r.ref.File) }})
	case caseRow:
		items = append(items,
			kit.MenuItem{Label: "Open in the composer", Action: func() { f.openInComposer(r.ref) }},
			kit.MenuItem{Label: "Show in its file", Action: func() { f.showInFile(r.ref) }},
		)
	}

	return append(items, f.arrangements(r)...)
}

func (f *Feature) arrangements(r row) []kit.MenuItem {
	items := []kit.MenuItem{
		{Label: "Rename…", Action: func() { f.rename(r) }, StartsGroup: true},
		{Label: "Move…", Action: func() { f.move(r) }},
	}

	folder := r.ref.File
	if r.kind != folderRow {
		folder = path.Dir(folder)
		items = append(items, kit.MenuItem{Label: "Duplicate", Action: func() { f.duplicate(r) }})
	}

	return append(items,
		kit.MenuItem{Label: "Show the folder", Action: func() { kit.ShowFolder(f.index.folder().Path(folder)) }},
		kit.MenuItem{Label: "Delete…", Action: func() { f.confirmDelete(r) }, StartsGroup: true},
	)
}

// PaletteItems lists what can be done with the file or the case on screen, if there is one.
func (f *Feature) PaletteItems() []kit.MenuItem {
	shown := row{ref: f.host.ShownRequest(), kind: fileRow}
	if shown.ref.File == "" {
		return nil
	}
	if shown.ref.ID != "" {
		shown.kind = caseRow
	}

	items := slices.DeleteFunc(f.menu(shown), func(item kit.MenuItem) bool { return item.Action == nil })
	for i := range items {
		items[i].Note = "This file"
		if shown.kind == caseRow {
			items[i].Note = "This request"
		}
	}

	return items
}

// Search returns the files and the cases whose paths and names have all of some words. It reads every file that has
// changed, so it must run in the background.
func (f *Feature) Search(words []string) []kit.MenuItem {
	files, _ := f.bench.Requests.ReadAll(f.bench.Workspaces.Current().Workspace.Folder) // The tree reports the error.

	var found []kit.MenuItem
	offer := func(target requests.Case, label, note string) {
		for _, word := range words {
			if len(found) == maxFound || !strcase.Contains(label+" "+note, word) {
				return
			}
		}

		found = append(found, kit.MenuItem{Label: label, Note: human.Line(note, 50), Action: func() { f.open(target, true) }})
	}

	for _, file := range files {
		short := requests.Shorten(file.Name)
		offer(requests.Case{Ref: requests.Ref{File: file.Name}}, short, "Suite")

		for _, c := range file.Cases {
			offer(c, c.Name, "Request in "+short)
		}
	}

	return found
}
