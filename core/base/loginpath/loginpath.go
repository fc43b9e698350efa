// Package loginpath gives the process the PATH of the user's login shell.
//
// A program that is started from Finder or a launcher inherits only the system's folders, and so would not find what
// Homebrew, nvm or pipx have installed.
package loginpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// apply is nil until Enable is called.
var apply atomic.Pointer[func()]

// Enable has the next Apply ask the login shell. It starts nothing itself.
// Only the window calls it, since a command line already has the PATH that its user wants.
func Enable() {
	apply.Store(new(sync.OnceFunc(adoptShellPath)))
}

// Apply must be called before a command of the user's is looked up or started. The first call waits for the shell.
func Apply() {
	if once := apply.Load(); once != nil {
		(*once)()
	}
}

func adoptShellPath() {
	if login := shellPath(); login != "" {
		_ = os.Setenv("PATH", merge(os.Getenv("PATH"), login)) // If this fails, the inherited PATH stays.
	}
}

// merge puts first the folders that only the inherited PATH has, such as those of a terminal's virtual environment.
func merge(inherited, login string) string {
	loginFolders := filepath.SplitList(login)
	isInLogin := func(folder string) bool { return slices.Contains(loginFolders, folder) }
	ownFolders := slices.DeleteFunc(filepath.SplitList(inherited), isInLogin)

	return strings.Join(slices.Concat(ownFolders, loginFolders), string(filepath.ListSeparator))
}
