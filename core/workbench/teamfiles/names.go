package teamfiles

import (
	"path"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench/workspace"
)

func stemFor(teamName string) string { return workspace.Stem(teamName, "team") }

// atFreePath calls write with each path for a team, until the error is not that the file exists.
func atFreePath(teamName string, write func(name string) error) (name string, err error) {
	return workspace.AtFreePath(workspace.TeamsFolder, stemFor(teamName), write)
}

// Named returns the listed team that has a name, as its file's without the extension or else as its own.
// It never blocks.
func (l *Library) Named(name string) (saved Saved, found bool, err error) {
	saved, found = l.Find(func(s Saved) bool { return s.Path != "" && stemOf(s.Path) == name })
	if found {
		return saved, true, nil
	}

	var stems []string
	for _, each := range l.List() {
		if each.Path != "" && strings.EqualFold(each.Name, name) {
			saved = each
			stems = append(stems, stemOf(each.Path))
		}
	}

	if len(stems) > 1 {
		return Saved{}, false, fault.New(fault.Usage, "%d teams are named %s", len(stems), name).
			WithHint("Use the name of its file: " + human.JoinOr(stems) + ".")
	}
	return saved, stems != nil, nil
}

// FileNames returns the names by which Named finds each team. It never blocks.
func (l *Library) FileNames() []string {
	var names []string
	for _, saved := range l.List() {
		if saved.Path != "" {
			names = append(names, stemOf(saved.Path))
		}
	}
	return names
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
