package kit

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pkg/browser"

	"a2adesk/ui/desktop/loop"
)

// OpenBrowser opens an address that has already been checked. Tests replace it.
var OpenBrowser = func(address string) error {
	browser.Stdout = io.Discard
	browser.Stderr = io.Discard
	return browser.OpenURL(address)
}

// BrowserAction returns an action that opens an address in the browser, or nil if it is not http or https.
func BrowserAction(address string) func() {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}

	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	if !isWeb || parsed.Host == "" {
		return nil
	}

	return func() {
		loop.Detach(func() { openOrCopy(parsed.String()) })
	}
}

// ShowFolder opens a folder in the desktop's file manager. If there is none, it leaves the path on the clipboard.
func ShowFolder(folder string) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}

	loop.Detach(func() {
		if err := OpenBrowser(address.String()); err != nil {
			loop.Post(func() { Copy(folder) })
		}
	})
}

// openOrCopy opens an address. If there is no browser, it leaves the address on the clipboard.
func openOrCopy(address string) {
	if err := OpenBrowser(address); err != nil {
		loop.Post(func() { Copy(address) })
	}
}
