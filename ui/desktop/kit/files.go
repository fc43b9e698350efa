package kit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"github.com/pkg/browser"

	"a2adesk/core/base/fault"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// picker is Fyne's own dialog while that is open, so that Escape can close it too.
var picker *dialog.FileDialog

func showPicker(d *dialog.FileDialog) {
	picker = d
	d.SetOnClosed(func() { picker = nil })
	d.Show()
	d.Resize(fyne.NewSize(760, 520).Min(Window().Canvas().Size()))
}

// PickFile asks for a file, and calls back unless the user cancels.
func PickFile(picked func(path string)) {
	showPicker(dialog.NewFileOpen(func(file fyne.URIReadCloser, _ error) {
		if file != nil {
			_ = file.Close() // Only its path is wanted.
			picked(file.URI().Path())
		}
	}, Window()))
}

// SaveFile asks where to save content, and calls back with the path once it is there.
func SaveFile(suggested, content string, saved func(path string)) {
	SaveWritten(suggested, func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}, saved)
}

// SaveWritten is SaveFile for content that is made as it is written, in the background.
func SaveWritten(suggested string, content func(context.Context, io.Writer) error, saved func(path string)) {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(home, "Downloads")
	if _, err := os.Stat(folder); err != nil {
		folder = home
	}

	where := NewInput("").Monospace()
	outcome := Column(0)
	where.SetText(filepath.Join(folder, SafeName(suggested)))
	var popup *Popup
	var task Task
	var save func(flag int)

	save = func(flag int) {
		target := strings.TrimSpace(where.Text())
		if rest, underHome := strings.CutPrefix(target, "~/"); underHome {
			target = filepath.Join(home, rest)
		} else if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}

		task.Run(outcome, "Saving…", func(ctx context.Context) (func(), error) {
			err := writeFile(target, flag, func(to io.Writer) error { return content(ctx, to) })
			if errors.Is(err, fs.ErrExist) {
				return func() {
					outcome.Set(Notice(fault.New(fault.Usage, "%s exists already", target), theme.Warn, NewButton(Link, "Replace it", func() { save(os.O_TRUNC) })))
				}, nil
			}

			if err != nil {
				return nil, fault.New(fault.Usage, "Cannot save: %v", err)
			}

			return func() {
				popup.Close()
				saved(target)
			}, nil
		})
	}

	where.OnSubmitted = func() { save(os.O_EXCL) }
	browse := NewButton(Secondary, "Choose a folder…", func() {
		showPicker(dialog.NewFolderOpen(func(picked fyne.ListableURI, _ error) {
			if picked != nil {
				where.SetText(filepath.Join(picked.Path(), filepath.Base(where.Text())))
			}
		}, Window()))
	})

	popup = ShowDialog(Column(12, NewLabel("Save as", theme.Heading), where, outcome, Row(theme.Gap,
		browse, Spacer(), NewButton(Secondary, "Cancel", func() { popup.Close() }), NewButton(Primary, "Save file", where.OnSubmitted),
	)).Pad(20, 18), 560)
	popup.OnClosed = task.Cancel
}

// writeFile leaves no half of a new file behind.
func writeFile(path string, flag int, content func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}

	err = errors.Join(content(file), file.Close())
	if err != nil && flag == os.O_EXCL {
		_ = os.Remove(path) // The first error is the one to report.
	}
	return err
}

// SafeName reduces a name that an agent chose to one that cannot pick a folder or hide the file.
func SafeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`<>:"|?*`, r) {
			return '_'
		}
		return r
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))

	if runes := []rune(strings.Trim(name, "./ ")); len(runes) > 0 {
		return string(runes[max(len(runes)-60, 0):])
	}

	return "file"
}

// OpenBrowser opens an address that has been checked. Tests put their own browser in its place.
var OpenBrowser = func(address string) error {
	browser.Stdout = io.Discard
	browser.Stderr = io.Discard
	return browser.OpenURL(address)
}

// Opener returns the action that opens an address in the browser, or nil if it is not http or https.
func Opener(address string) func() {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil
	}

	return func() {
		loop.Detach(func() {
			if OpenBrowser(parsed.String()) != nil {
				loop.Post(func() { Copy(parsed.String()) }) // With no browser, the address is at least at hand.
			}
		})
	}
}
