package kit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"a2adesk/core/base/fault"
	"a2adesk/ui/desktop/theme"
)

// SaveFile asks the user where to save content, and calls onSaved once the file is written.
func SaveFile(suggestedName, content string, onSaved func(path string)) {
	write := func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}

	SaveFileFunc(suggestedName, write, onSaved)
}

// SaveFileFunc is SaveFile for content that is produced as it is written. It calls write in the background.
func SaveFileFunc(suggestedName string, write func(context.Context, io.Writer) error, onSaved func(path string)) {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(home, "Downloads")
	if _, err := os.Stat(folder); err != nil {
		folder = home
	}

	d := &saveDialog{
		defaultFolder: folder,
		write:         write,
		onSaved:       onSaved,
	}
	d.show(SafeFileName(suggestedName))
}

// saveDialog asks for a path and writes a file there.
type saveDialog struct {
	defaultFolder string
	write         func(context.Context, io.Writer) error
	onSaved       func(path string)

	popup  *Popup
	path   *Input
	status *Box
	task   BackgroundWork
}

func (d *saveDialog) show(name string) {
	saveNew := func() { d.save(os.O_EXCL) }

	d.status = Column(0)
	d.path = NewInput("").Monospace()
	d.path.SetText(filepath.Join(d.defaultFolder, name))
	d.path.OnSubmitted = saveNew

	buttons := Row(theme.Spacing,
		NewButton(Secondary, "Choose a folder…", d.chooseFolder),
		Spacer(),
		NewButton(Secondary, "Cancel", func() { d.popup.Close() }),
		NewButton(Primary, "Save file", saveNew),
	)
	content := Column(12, NewLabel("Save as", theme.Heading), d.path, d.status, buttons)

	d.popup = ShowDialog(content.Pad(20, 18), 560)
	d.popup.OnClosed = d.task.Cancel
}

func (d *saveDialog) chooseFolder() {
	name := filepath.Base(d.path.Text())
	pickFolder(filepath.Dir(d.targetPath()), func(folder string) { d.path.SetText(filepath.Join(folder, name)) })
}

func (d *saveDialog) targetPath() string { return resolvePath(d.path.Text(), d.defaultFolder) }

// save writes the file. The flag is os.O_EXCL to ask before replacing a file, or os.O_TRUNC to replace it.
func (d *saveDialog) save(flag int) {
	target := d.targetPath()

	d.task.Run(d.status, "Saving…", func(ctx context.Context) (func(), error) {
		err := writeFile(target, flag, func(w io.Writer) error { return d.write(ctx, w) })
		if errors.Is(err, fs.ErrExist) {
			return func() { d.offerToReplace(target) }, nil
		}
		if err != nil {
			return nil, fault.New(fault.Usage, "Cannot save: %v", err)
		}

		return func() {
			d.popup.Close()
			d.onSaved(target)
		}, nil
	})
}

func (d *saveDialog) offerToReplace(target string) {
	exists := fault.New(fault.Usage, "%s exists already", target)
	replace := NewButton(Link, "Replace it", func() { d.save(os.O_TRUNC) })
	d.status.Set(Notice(exists, theme.Warning, replace))
}

// writeFile opens a file with an extra flag and writes it. If that fails for a new file, it removes the file.
func writeFile(name string, flag int, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}

	writeErr := write(file)
	err = errors.Join(writeErr, file.Close())
	if err != nil && flag == os.O_EXCL {
		_ = os.Remove(name) // The first error is the one to report.
	}

	return err
}

// SafeFileName reduces a file name that an agent chose to one that cannot pick a folder or hide the file.
func SafeFileName(name string) string {
	const maxLength = 60

	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	name = strings.Map(replaceUnsafeRune, name)
	name = strings.Trim(name, "./ ")
	if name == "" {
		return "file"
	}

	runes := []rune(name)
	if len(runes) > maxLength {
		runes = runes[len(runes)-maxLength:] // The end has the extension.
	}
	return string(runes)
}

func replaceUnsafeRune(r rune) rune {
	if !unicode.IsPrint(r) || strings.ContainsRune(`<>:"|?*`, r) {
		return '_'
	}
	return r
}
