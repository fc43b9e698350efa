package kit

import (
	"context"
	"errors"
	"io"
	"net/url"
	"path"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"github.com/pkg/browser"

	"a2adesk/ui/loop"
)

var fileDialogSize = fyne.NewSize(760, 520)

// PickFile asks for a file, and calls back unless the user cancels.
func PickFile(picked func(path string)) {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, _ error) {
		if file != nil {
			_ = file.Close() // Only its path is wanted.
			picked(file.URI().Path())
		}
	}, Window())
	picker.Show()
	picker.Resize(fileDialogSize)
}

// SaveFile asks where to save content, and reports where it went unless the user cancels.
func SaveFile(suggested, content string, done func(path string, err error)) {
	picker := dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
		if err != nil {
			done("", err)
		}
		if err != nil || file == nil {
			return
		}
		loop.Go(func(context.Context) func() {
			_, err := io.WriteString(file, content)
			err = errors.Join(err, file.Close())
			return func() { done(file.URI().Path(), err) }
		})
	}, Window())
	picker.SetFileName(SafeName(suggested))
	picker.Show()
	picker.Resize(fileDialogSize)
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

// Opener returns the action that opens an address in the browser, or nil if it is not http or https.
func Opener(address string) func() {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil
	}
	return func() {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		loop.Detach(func() {
			if browser.OpenURL(parsed.String()) != nil {
				loop.Post(func() { Copy(parsed.String()) }) // With no browser, the address is at least at hand.
			}
		})
	}
}
