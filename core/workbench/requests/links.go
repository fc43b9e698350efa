package requests

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/workbench/workspace"
)

// linkPointer matches the places where a suite may have a path from its own folder.
var linkPointer = regexp.MustCompile(`^/agent$|^/cases/\d+/each$|` +
	`^/cases/\d+(?:/turns/\d+)?(?:/answers/\d+)?/(?:files(?:/\d+)?|parts/\d+/file)$|` +
	`^/cases/\d+(?:/turns/\d+)?/expect(?:/anyOf/\d+)?/(?:schema|files/\d+/sameAs)$`)

// relink changes the relative paths in a suite. One that does not parse stays as it is.
func relink(text string, change func(link string) string) (string, error) {
	tree, _ := yamldoc.Tree(text)

	var err error
	var visit func(pointer string, value *jsondoc.Value)

	visit = func(pointer string, value *jsondoc.Value) {
		for key, child := range value.Children {
			visit(jsondoc.Child(pointer, key), child)
		}

		link := value.Str()
		if err != nil || link == "" || filepath.IsAbs(link) || !linkPointer.MatchString(pointer) {
			return
		}
		if changed := change(link); changed != link {
			text, err = yamldoc.Set(text, pointer, jsondoc.NewString(changed))
		}
	}

	visit("", tree)
	return text, err
}

// linkTo returns the path from a folder to a file. If there is no such file, the text was no path, or led nowhere
// already, and stays as it was.
func linkTo(folder, target, written string) string {
	info, statErr := os.Stat(target)
	relative, relErr := filepath.Rel(folder, target)
	if statErr != nil || relErr != nil || info.IsDir() || filepath.ToSlash(relative) == path.Clean(written) {
		return written
	}

	if !strings.HasPrefix(relative, "..") {
		relative = "./" + relative
	}
	return filepath.ToSlash(relative)
}

// importedFrom changes the paths of a file that is copied into a folder of the workspace.
func importedFrom(w *workspace.Workspace, file, parent string) func(link string) string {
	home, _ := filepath.Abs(filepath.Dir(file)) // It has been read.

	return func(link string) string { return linkTo(w.Folder.Path(parent), filepath.Join(home, link), link) }
}

// relinkMoved corrects the paths in the suites that have just been moved.
func (l *Library) relinkMoved(w *workspace.Workspace, moved Entry, to string) (err error) {
	entries := []Entry{{Name: to}}
	if moved.IsFolder {
		entries, err = List(w.Folder, to)
	}

	for _, entry := range entries {
		before, readErr := w.Folder.Read(entry.Name)
		if readErr != nil { // It is a folder, or is marked as broken.
			continue
		}

		oldHome := path.Dir(Moved(entry.Name, to, moved.Name))
		after, relinkErr := relink(before, func(link string) string {
			target := Moved(path.Join(oldHome, link), moved.Name, to)
			return linkTo(w.Folder.Path(path.Dir(entry.Name)), w.Folder.Path(target), link)
		})

		if relinkErr == nil {
			relinkErr = w.Folder.Replace(entry.Name, before, after)
		}
		err = errors.Join(err, relinkErr)
	}

	return err
}
