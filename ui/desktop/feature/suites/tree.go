package suites

import (
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	indentWidth = 12
	arrowWidth  = 15
	markWidth   = 14
	// revealedRows is how many rows come into sight with one that is unfolded, itself included.
	revealedRows = 4
)

type rowKind uint8

const (
	folderRow rowKind = iota
	fileRow
	caseRow
)

// row is a line of the tree.
type row struct {
	ref   requests.Ref
	kind  rowKind
	depth int
	// index is a case's place in its file.
	index int
}

func (r row) entry() requests.Entry {
	return requests.Entry{Name: r.ref.File, IsFolder: r.kind == folderRow}
}

// folderSummary is what a folder's row says of the files under it.
type folderSummary struct {
	// worst is the worst mark of those that have been read, if that is bad. It is runningMark while one runs.
	worst     mark
	hasBroken bool
}

// Tree lists the folders, the files and their cases.
type Tree struct {
	*kit.List
	// Note goes under the list.
	Note *Note

	feature  *Feature
	rows     []row
	folders  map[string]folderSummary
	unfolded map[string]bool

	// shown is what was on screen at the last refresh.
	shown requests.Ref
	// marked is the selected row's. It differs from shown while the user moves through the tree.
	marked requests.Ref
	// isRevealing is set until the marked row has been listed and scrolled to.
	isRevealing bool
	// isStale is set if the folders' marks must be worked out again.
	isStale bool
}

func newTree(f *Feature) *Tree {
	t := &Tree{feature: f, Note: newNote(f)}

	t.List = kit.NewList(t.drawRow)
	t.OnPicked = func(i int) { t.marked = t.rows[i].ref }
	t.OnActivated = func(i int) { t.activate(t.rows[i]) }
	t.OnKey = t.handleKey
	t.OnRowsVisible = t.readVisible
	t.Menu = func(i int) []kit.MenuItem { return f.menu(t.rows[i]) }

	return t
}

// RowCount returns how many rows the tree has, as it is folded now.
func (t *Tree) RowCount() int { return len(t.rows) }

func (t *Tree) rebuild() {
	x := t.feature.index
	t.isStale = false
	t.rows = nil
	t.folders = map[string]folderSummary{}

	foldedDepth := -1
	for _, entry := range x.entries {
		if !entry.IsFolder {
			t.addToFolders(entry.Name)
		}

		depth := entry.Depth()
		if foldedDepth >= 0 && depth > foldedDepth {
			continue
		}

		foldedDepth = -1
		if !t.unfolded[entry.Name] {
			foldedDepth = depth
		}
		t.addRows(entry)
	}

	t.SetCount(len(t.rows))
}

func (t *Tree) addToFolders(name string) {
	file := t.feature.index.files[name]
	m := t.feature.markOfFile(name)

	for folder := path.Dir(name); folder != requests.Root; folder = path.Dir(folder) {
		summary := t.folders[folder]
		summary.hasBroken = summary.hasBroken || (file != nil && file.Problem != nil)
		if m >= notRunMark {
			summary.worst = max(summary.worst, m)
		}

		t.folders[folder] = summary
	}
}

func (t *Tree) addRows(entry requests.Entry) {
	own := row{ref: requests.Ref{File: entry.Name}, kind: fileRow, depth: entry.Depth()}
	if entry.IsFolder {
		own.kind = folderRow
	}
	t.rows = append(t.rows, own)

	if file := t.feature.index.files[entry.Name]; file != nil && t.unfolded[entry.Name] {
		for i, c := range file.Cases {
			t.rows = append(t.rows, row{ref: c.Ref, kind: caseRow, depth: own.depth + 1, index: i})
		}
	}
}

func (t *Tree) readVisible(first, count int) {
	var names []string
	for _, r := range t.rows[min(first, len(t.rows)):min(first+count, len(t.rows))] {
		if r.kind == fileRow {
			names = append(names, r.ref.File)
		}
	}

	t.feature.index.want(names...)
}

// CatchUp marks what is on screen.
func (t *Tree) CatchUp() {
	f := t.feature

	if t.isStale {
		t.rebuild()
	}

	shown := f.host.ShownRequest()
	if shown != t.shown {
		t.shown = shown
		t.reveal(shown)
	} else if !kit.HasFocus(t.List) && !t.isRevealing {
		t.marked = shown
	}

	selected := slices.IndexFunc(t.rows, func(r row) bool { return r.ref == t.marked })
	t.Select(selected)

	if t.isRevealing && selected >= 0 {
		t.isRevealing = false
		t.Reveal(selected)
	}

	t.Note.catchUp()
}

// reveal marks a row, and unfolds what it is in. The row need not have been listed yet.
func (t *Tree) reveal(ref requests.Ref) {
	t.marked = ref
	t.isRevealing = ref != requests.Ref{}
	if !t.isRevealing {
		return
	}

	if ref.ID != "" {
		t.unfolded[ref.File] = true
		t.feature.index.want(ref.File)
	}
	for folder := path.Dir(ref.File); folder != "."; folder = path.Dir(folder) {
		t.unfolded[folder] = true
	}

	t.rebuild()
}

func (t *Tree) follow(placeOf placeFunc) {
	unfolded := map[string]bool{}
	for name, isUnfolded := range t.unfolded {
		if isUnfolded {
			unfolded[placeOf(requests.Ref{File: name}).File] = true
		}
	}

	t.unfolded = unfolded
	t.marked = placeOf(t.marked)
}

func (t *Tree) setUnfolded(r row, isUnfolded bool) {
	t.unfolded[r.ref.File] = isUnfolded
	t.feature.indexChanged()

	// Some of what is in it comes into sight too.
	index := slices.Index(t.rows, r)
	last := index
	for last+1 < min(len(t.rows), index+revealedRows) && t.rows[last+1].depth > r.depth {
		last++
	}
	t.Reveal(last)
}

func (t *Tree) activate(r row) {
	switch r.kind {
	case folderRow:
		t.setUnfolded(r, !t.unfolded[r.ref.File])
	case fileRow:
		isInView := t.unfolded[r.ref.File] && t.shown == r.ref
		t.setUnfolded(r, !isInView)
		t.feature.showInFile(r.ref)
	case caseRow:
		const takesFocus = false // The arrow keys go on through the tree.
		t.feature.open(t.feature.index.files[r.ref.File].Cases[r.index], takesFocus)
	}
}

func (t *Tree) handleKey(key *fyne.KeyEvent) bool {
	selected := t.Selected()
	if selected < 0 || selected >= len(t.rows) {
		return false
	}

	r := t.rows[selected]
	canFold := r.kind != caseRow

	switch {
	case key.Name == fyne.KeyRight && canFold:
		t.setUnfolded(r, true)
	case key.Name == fyne.KeyLeft && canFold && t.unfolded[r.ref.File]:
		t.setUnfolded(r, false)
	case key.Name == fyne.KeyLeft && r.depth > 0:
		for t.rows[selected].depth >= r.depth {
			selected--
		}
		t.reveal(t.rows[selected].ref)
		t.CatchUp()
	case key.Name == fyne.KeyDelete:
		t.feature.confirmDelete(r)
	default:
		return false
	}

	return true
}

func (t *Tree) drawRow(p *kit.Pen, index int, area kit.Rect) {
	f := t.feature
	r := t.rows[index]
	file := f.index.files[r.ref.File]

	area = area.Inset(4, 0)
	area.CutLeft(float32(r.depth) * indentWidth)

	if r.kind == caseRow {
		area.CutLeft(arrowWidth - 4)
	} else {
		p.Icon(area.CutLeft(arrowWidth), kit.DisclosureIcon(t.unfolded[r.ref.File]), 12, theme.Muted)
	}

	label := requests.Title(r.ref.File)
	style := theme.Body
	note := ""
	m := noMark

	switch {
	case r.kind == caseRow:
		label = file.Cases[r.index].Name
		m = f.markOfCase(file.Cases[r.index])
		if f.opening == r.ref {
			note = "opening…"
		}
	case r.kind == folderRow:
		summary := t.folders[r.ref.File]
		label = path.Base(r.ref.File)
		m = summary.worst
		p.Icon(area.CutLeft(markWidth), kit.IconFolder, 12, folderColor(summary))
		area.CutLeft(4)
	case file != nil && file.Problem != nil:
		style = style.WithColor(theme.Error)
		note = "broken"
		if file.Problem.Line > 0 {
			note = "line " + human.Number(file.Problem.Line)
		}
	case file != nil:
		note = human.Number(len(file.Cases))
		m = f.markOfFile(r.ref.File)
	}

	area.CutRight(4)
	if m != noMark {
		p.Icon(area.CutRight(markWidth), markBadges[m].Icon, 12, markBadges[m].Color)
		area.CutRight(4)
	}
	if note != "" {
		area.CutRight(p.TextRight(area, note, theme.Caption) + theme.Spacing)
	}

	p.Text(area, human.Line(label, 80), style)
}

func folderColor(summary folderSummary) theme.Color {
	if summary.hasBroken {
		return theme.Error
	}
	return theme.Muted
}
