package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// IsForeign reports whether a file belongs to a workspace that someone else may have written.
// That is any but the default one.
func (m *Manager) IsForeign(file string) bool {
	folder, found := Find(filepath.Dir(file))
	return found && folder != m.defaultFolder
}

// Confine returns the absolute path that a suite or a team names, relative to its own folder, unless it may not read
// that. A file in a workspace may read that workspace. Any other may read its own folder and the current one.
// Neither may read hidden files, such as .env. The files of the default workspace are the user's own, and are free.
func (m *Manager) Confine(file, named string) (string, error) {
	file, _ = filepath.Abs(file) // It has been read.
	home := folderAt(filepath.Dir(file))

	target := filepath.FromSlash(named)
	if !filepath.IsAbs(target) {
		target = filepath.Join(string(home), target)
	}

	if _, isOwn := m.defaultFolder.Relative(string(home)); isOwn {
		return target, nil
	}

	current, _ := os.Getwd() // Without one, only the file's own folder is allowed.
	allowed := []Folder{home, folderAt(current)}
	if folder, found := Find(filepath.Dir(file)); found {
		allowed = []Folder{folder}
	} else if m.given.IsDelegated {
		allowed = slices.DeleteFunc(allowed, isTooWide)
	}

	if len(allowed) == 0 {
		return "", fault.New(fault.Usage, "No file can be read, since %s is not a project's folder", home).
			WithHint("The user can start A2A Desk in one, or give it --workspace.")
	}

	// A missing file has no link to follow, and whoever reads it gets the error.
	resolved := string(folderAt(target))
	for _, folder := range allowed {
		name, isInside := folder.Relative(resolved)
		if isInside && !slices.ContainsFunc(strings.Split(name, "/"), isPrivate) {
			return target, nil
		}
	}

	const format = "%s may not read %s, which is hidden or is outside %s"
	return "", fault.New(fault.Usage, format, filepath.Base(file), human.Line(named, 200), allowed[0]).
		WithHint("Copy it into that folder.")
}

// PortableAddress returns an agent's address as a file in a subfolder has it. A card's path becomes relative, so that
// it works in a clone, and is refused if the file may not read it.
func (w *Workspace) PortableAddress(subfolder, address string) (string, error) {
	if w.IsDefault || !filepath.IsAbs(address) {
		return address, nil
	}

	address = string(folderAt(address)) // A missing card is reported when it is used.

	folder := w.Folder.Path(subfolder)
	if _, err := w.manager.Confine(filepath.Join(folder, "A workspace's file"), address); err != nil {
		return "", err
	}

	relative, err := filepath.Rel(folder, address)
	if !strings.HasPrefix(relative, ".") {
		relative = "./" + relative
	}
	return filepath.ToSlash(relative), err
}

// isPrivate makes exceptions of the allowed folder itself, and of the one that a site serves its card from.
func isPrivate(name string) bool { return isHidden(name) && name != "." && name != ".well-known" }

// isTooWide reports whether a folder has all of the user's files. Some programs start their helpers in such a one.
func isTooWide(folder Folder) bool {
	home, _ := os.UserHomeDir() // Without one, only the root is too wide.
	_, hasHome := folder.Relative(string(folderAt(home)))

	return hasHome || filepath.Dir(string(folder)) == string(folder)
}
