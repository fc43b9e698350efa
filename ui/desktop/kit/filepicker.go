package kit

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	separator  = string(filepath.Separator)
	pickerRows = 10
)

// DesktopPicker is the desktop's own dialog for choosing a file or a folder. Its methods run in the background.
type DesktopPicker interface {
	IsAvailable(ctx context.Context) bool
	// Pick returns "" if the user cancels.
	Pick(ctx context.Context, startFolder string, wantsFolder bool) (string, error)
}

// SystemPicker is offered beside the kit's own picker, if it is set and available.
var SystemPicker DesktopPicker

// lastFolder is where the last file was picked, and where the next picker starts.
var lastFolder string

// PickFile asks the user for a file, and calls onPicked unless they cancel.
func PickFile(onPicked func(path string)) {
	home, _ := os.UserHomeDir() // Without one, the picker starts in the working folder.

	p := &filePicker{startFolder: cmp.Or(lastFolder, home, "."), onPicked: onPicked}
	p.show("Open a file", "Open file")
}

// PickFolder asks the user for a folder, and calls onPicked unless they cancel. The verb labels the button.
func PickFolder(title, verb string, mayBeNew bool, onPicked func(path string)) {
	home, _ := os.UserHomeDir() // Without one, the picker starts in the working folder.

	p := &filePicker{startFolder: cmp.Or(home, "."), wantsFolder: true, mayBeNew: mayBeNew, onPicked: onPicked}
	p.show(title, verb)
}

func pickFolder(startFolder string, onPicked func(path string)) {
	p := &filePicker{startFolder: startFolder, wantsFolder: true, onPicked: onPicked}
	p.show("Choose a folder", "Use this folder")
}

// filePicker is a box for a path, above a list of what that path could go on to.
type filePicker struct {
	startFolder string
	wantsFolder bool
	mayBeNew    bool
	onPicked    func(path string)

	// entries is what is listed of folder. The name of a folder ends with a separator.
	folder  string
	entries []string
	listing loop.Queue

	popup  *Popup
	path   *Input
	list   *List
	status *Box
	task   BackgroundWork
}

func (p *filePicker) show(title, verb string) {
	p.status = Column(0)
	p.path = NewInput("A path").Monospace()
	p.path.OnChanged = func(string) { p.listMatches() }
	p.path.OnSubmitted = p.submit
	p.path.OnKey = p.handleKey
	p.path.OnPaste = p.handlePaste

	p.list = NewList(p.drawRow)
	p.list.Inset = 4
	p.list.MaxRows = pickerRows
	p.list.OnActivated = p.activate

	useDesktop := Hidden(NewButton(Secondary, "Use the desktop's picker…", p.askDesktop))
	buttons := Row(theme.Spacing,
		useDesktop,
		Spacer(),
		NewButton(Secondary, "Cancel", func() { p.popup.Close() }),
		NewButton(Primary, verb, p.submit),
	)
	listArea := Column(0, p.list).Pad(0, 4).Outlined().WithMinHeight(pickerRows*theme.RowHeight + 8)
	content := Column(12, NewLabel(title, theme.Heading), p.path, listArea, p.status, buttons)

	p.popup = ShowDialog(content.Pad(20, 18), 560)
	p.popup.OnSubmit = p.submit
	p.popup.OnClosed = p.task.Cancel

	p.enter(p.startFolder)
	p.path.SelectAll() // What is typed replaces the folder, and a relative path still starts there.

	if desktop := SystemPicker; desktop != nil {
		loop.Go(func(ctx context.Context) func() {
			isAvailable := desktop.IsAvailable(ctx)

			return func() { useDesktop.SetShown(isAvailable) }
		})
	}
}

func (p *filePicker) drawRow(pen *Pen, index int, r Rect) {
	name := p.entries[index]

	icon := IconArtifact
	if strings.HasSuffix(name, separator) {
		icon = IconFolder
	}

	r.CutLeft(4)
	pen.Icon(r.CutLeft(24), icon, 14, theme.Muted)
	pen.Text(r, human.Line(name, maxLabelLength), theme.Body)
}

func (p *filePicker) handleKey(key *fyne.KeyEvent) bool {
	if key.Name != fyne.KeyUp && key.Name != fyne.KeyDown {
		return false
	}

	p.list.TypedKey(key)
	return true
}

// handlePaste lets a whole path replace the folder that is in the box.
func (p *filePicker) handlePaste(clipboard fyne.Clipboard) bool {
	if filepath.IsAbs(strings.TrimSpace(clipboard.Content())) {
		p.path.SelectAll()
	}
	return false
}

func (p *filePicker) enter(folder string) {
	p.path.SetText(strings.TrimSuffix(folder, separator) + separator)
	p.listMatches()
	Focus(p.path)
}

// listMatches lists the folder of the typed path, narrowed to the name that has been begun.
func (p *filePicker) listMatches() {
	typed := p.path.Text()
	typedFolder, begun := filepath.Split(strings.TrimSpace(typed))
	folder := resolvePath(typedFolder, p.startFolder)

	p.status.Set()
	p.list.Select(-1)

	p.listing.Replace(func(context.Context) func() {
		entries := listFolder(folder, begun, p.wantsFolder)

		return func() {
			if p.path.Text() != typed {
				return
			}

			p.folder = folder
			p.entries = entries
			p.list.SetCount(len(entries))
			p.list.Select(-1)
			p.list.StartAt(0)
		}
	})
}

// listFolder returns the names that start with a prefix in either case, folders first. Hidden ones are listed only
// for a prefix with a dot.
func listFolder(folder, prefix string, onlyFolders bool) []string {
	entries, _ := os.ReadDir(folder) // The path may be half typed. Opening it reports the error.
	prefix = strings.ToLower(prefix)

	var folders, files []string
	if prefix == "" && filepath.Dir(folder) != folder {
		folders = append(folders, ".."+separator)
	}

	for _, entry := range entries {
		name := entry.Name()
		isHidden := prefix == "" && strings.HasPrefix(name, ".")

		switch {
		case isHidden || !strings.HasPrefix(strings.ToLower(name), prefix):
		case leadsToFolder(folder, entry):
			folders = append(folders, name+separator)
		case !onlyFolders:
			files = append(files, name)
		}
	}

	return slices.Concat(folders, files)
}

func leadsToFolder(folder string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.IsDir()
	}

	info, err := os.Stat(filepath.Join(folder, entry.Name()))
	return err == nil && info.IsDir()
}

func (p *filePicker) activate(index int) {
	name := p.entries[index]
	path := filepath.Join(p.folder, name)

	if strings.HasSuffix(name, separator) {
		p.enter(path)
	} else {
		p.open(path)
	}
}

func (p *filePicker) submit() {
	if p.list.hasSelection() {
		p.activate(p.list.Selected())
	} else {
		p.open(resolvePath(p.path.Text(), p.startFolder))
	}
}

// open picks a path, or goes into it if it is a folder and a file is wanted.
func (p *filePicker) open(path string) {
	p.task.Run(p.status, "Opening…", func(context.Context) (func(), error) {
		info, err := os.Stat(path)

		switch {
		case p.mayBeNew && errors.Is(err, os.ErrNotExist):
			return func() { p.finish(path) }, nil
		case err != nil:
			return nil, fault.New(fault.Usage, "Cannot open %s: %v", path, cmp.Or(errors.Unwrap(err), err))
		case info.IsDir() == p.wantsFolder:
			return func() { p.finish(path) }, nil
		case info.IsDir():
			return func() { p.enter(path) }, nil
		default:
			return nil, fault.New(fault.Usage, "%s is not a folder", path)
		}
	})
}

func (p *filePicker) askDesktop() {
	desktop := SystemPicker
	folder := p.folder

	p.task.Run(p.status, "Waiting for the desktop's picker…", func(ctx context.Context) (func(), error) {
		path, err := desktop.Pick(ctx, folder, p.wantsFolder)

		return func() {
			if path != "" {
				p.finish(path)
			}
		}, err
	})
}

func (p *filePicker) finish(path string) {
	if !p.wantsFolder {
		lastFolder = filepath.Dir(path)
	}

	p.popup.Close()
	p.onPicked(path)
}

// resolvePath reads a typed path: "~/" is the home folder, and a relative path starts at a folder.
func resolvePath(typed, folder string) string {
	typed = strings.TrimSpace(typed)

	if rest, ok := strings.CutPrefix(typed, "~/"); ok {
		home, _ := os.UserHomeDir() // Without one, the path starts in the working folder.
		return filepath.Join(home, rest)
	}
	if !filepath.IsAbs(typed) {
		return filepath.Join(folder, typed)
	}
	return filepath.Clean(typed)
}
