package requests

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/workspace"
)

// maxNameLength, in bytes, leaves room for an extension within what any file system allows.
const maxNameLength = 200

// FolderPath returns the path of a subfolder whose name was typed. That may have slashes.
func FolderPath(parent, typed string) (string, error) {
	names := strings.Split(strings.ReplaceAll(typed, `\`, "/"), "/")
	for i, name := range names {
		name = strings.TrimSpace(name)

		switch {
		case name == "":
			return "", fault.New(fault.Usage, "A name is missing")
		case len(name) > maxNameLength:
			return "", fault.New(fault.Usage, "“%s” is too long for a name", human.Line(name, 40))
		case !workspace.IsPortableName(name):
			return "", fault.New(fault.Usage, "“%s” cannot be a name on every system", human.Line(name, 80)).
				WithHint(`A name has none of <>:"|?*, neither starts nor ends with a dot, and is not a device's, as CON is.`)
		}

		names[i] = name
	}

	return path.Join(parent, path.Join(names...)), nil
}

// FilePath is FolderPath for a suite. The extension may be left out.
func FilePath(parent, typed string) (string, error) {
	name, err := FolderPath(parent, typed)
	if err == nil && !workspace.IsYAML(name) {
		name += ".yaml"
	}

	return name, err
}

// Shorten returns a path as it is typed: without the root and the usual extension.
func Shorten(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, Root+"/"), ".yaml")
}

// explainTaken words the error for a path that is in use.
func explainTaken(name string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Usage, "%s exists already", name)
	}

	return err
}

// AddFolder makes a folder.
func (l *Library) AddFolder(w *workspace.Workspace, name string) error {
	defer l.workspaces.NoteChanges(w.Folder, name)
	return w.Folder.MakeFolder(name)
}

// AddFile makes a suite with no cases. The agent is a mention, or empty.
func (l *Library) AddFile(w *workspace.Workspace, name, agent string) error {
	text := suite.Suite{Agent: agent}.YAML()
	text = strings.Replace(text, "cases: []", "cases:", 1) // The user's first case goes on the next line.

	if err := w.CheckNoNewSecret("", text); err != nil {
		return err
	}

	defer l.workspaces.NoteChanges(w.Folder, name)
	return explainTaken(name, w.Folder.Create(name, text))
}

// Import copies a suite from anywhere into a folder, and returns its path there.
func (l *Library) Import(w *workspace.Workspace, parent, file string) (string, error) {
	if _, err := suite.ReadFile(file); err != nil {
		return "", err
	}

	data, err := limit.YAML.ReadFile(file)
	if err != nil {
		return "", err
	}

	text, _ := jsondoc.DecodeText(data) // It has just been parsed.
	text = strings.ReplaceAll(text, "\r\n", "\n")

	text, err = relink(text, importedFrom(w, file, parent))
	if err != nil {
		return "", err
	}
	if err := w.CheckNoNewSecret("", text); err != nil {
		return "", err
	}

	return l.create(w, parent, workspace.Stem(Title(strings.ReplaceAll(file, `\`, "/")), "suite"), text)
}

// Duplicate copies a file beside itself, and returns the copy's path.
func (l *Library) Duplicate(w *workspace.Workspace, name string) (string, error) {
	text, err := w.Folder.Read(name)
	if err != nil {
		return "", err
	}

	return l.create(w, path.Dir(name), Title(name)+"-copy", text)
}

func (l *Library) create(w *workspace.Workspace, parent, stem, text string) (string, error) {
	name, err := workspace.AtFreePath(parent, stem, func(name string) error { return w.Folder.Create(name, text) })
	if err == nil {
		l.workspaces.NoteChanges(w.Folder, name)
	}

	return name, err
}

// Move gives a file or a folder another path. Its verdicts and unsaved edits go with it, and the relative paths in its
// suites still lead to the same files.
func (l *Library) Move(w *workspace.Workspace, moved Entry, to string) error {
	from := moved.Name
	if from == to {
		return nil
	}
	if workspace.IsAtOrUnder(to, from) {
		return fault.New(fault.Usage, "%s cannot go into itself", Title(from))
	}

	if err := w.Folder.Rename(from, to); err != nil {
		return explainTaken(to, err)
	}
	defer l.workspaces.NoteChanges(w.Folder, from, to)

	placeOf := func(ref Ref) Ref {
		ref.File = Moved(ref.File, from, to)
		return ref
	}

	err := errors.Join(l.Verdicts.follow(w.Folder, placeOf), l.relinkMoved(w, moved, to))
	for _, unsaved := range l.unsavedIn(w) {
		err = errors.Join(err, unsaved.Move(from, to))
	}

	return err
}

// Moved returns where a path is once a file or a folder has been moved.
func Moved(name, from, to string) string {
	if !workspace.IsAtOrUnder(name, from) {
		return name
	}

	return to + strings.TrimPrefix(name, from)
}

// Remove deletes a file, or a folder with the suites in it. Any other file stays, and so do the folders that hold it.
func (l *Library) Remove(w *workspace.Workspace, removed Entry) error {
	entries := []Entry{removed}
	if removed.IsFolder {
		inside, err := List(w.Folder, removed.Name)
		if err != nil {
			return err
		}
		entries = append(entries, inside...)
	}

	defer l.workspaces.NoteChanges(w.Folder, removed.Name)

	var kept error
	for _, entry := range slices.Backward(entries) {
		err := w.Folder.Remove(entry.Name)

		switch {
		case entry.IsFolder && errors.Is(err, fs.ErrExist):
			kept = fault.New(fault.Usage, "The suites are deleted. %s stays, because it has other files", entry.Name)
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		}
	}

	placeOf := func(ref Ref) Ref {
		if workspace.IsAtOrUnder(ref.File, removed.Name) {
			return Ref{}
		}
		return ref
	}

	err := l.Verdicts.follow(w.Folder, placeOf)
	for _, unsaved := range l.unsavedIn(w) {
		err = errors.Join(err, unsaved.Discard(removed.Name))
	}

	return errors.Join(err, kept)
}
