package requests

import (
	"os"
	"path"

	"a2adesk/core/workbench/workspace"
)

// SuitesIn returns the names of the suites under one of a folder's folders, in the order of List.
// Of a workspace's own folder, it returns only the requests.
func SuitesIn(folder workspace.Folder, name string) ([]string, error) {
	if _, err := os.Stat(folder.Path(path.Join(name, workspace.FileName))); err == nil {
		name = path.Join(name, Root)
	}

	entries, err := List(folder, name)

	var names []string
	for _, entry := range entries {
		if !entry.IsFolder && path.Base(entry.Name) != workspace.FileName {
			names = append(names, entry.Name)
		}
	}

	return names, err
}
