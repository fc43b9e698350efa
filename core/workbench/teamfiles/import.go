package teamfiles

import (
	"os"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/workbench/workspace"
)

// Import copies a team's file into the workspace, unless it is one of its teams. The text is kept, but for the paths
// that were relative to the file.
func (l *Library) Import(file string) (Saved, error) {
	resolved, err := team.ReadFile(file)
	if err != nil {
		return Saved{}, err
	}

	if own, isOwn := l.AtFile(file); isOwn {
		return own, nil
	}

	data, err := os.ReadFile(file)
	if err != nil {
		return Saved{}, err
	}

	w := l.workspaces.Current().Workspace
	for i, member := range resolved.Members {
		resolved.Members[i].Agent, err = w.PortableAddress(workspace.TeamsFolder, member.Agent)
		if err != nil {
			return Saved{}, err
		}
	}

	source, _ := jsondoc.DecodeText(data) // It has just been parsed.
	source, err = team.Rewrite("", strings.ReplaceAll(source, "\r\n", "\n"), func(t *team.Team) error {
		*t = resolved
		return nil
	})
	if err != nil {
		return Saved{}, err
	}

	return l.Add(source)
}

// AtFile returns the workspace's team that is in a file, however its path is spelt.
func (l *Library) AtFile(file string) (saved Saved, found bool) {
	wanted, err := os.Stat(file)
	if err != nil {
		return Saved{}, false
	}

	l.Reload()
	return l.Find(func(s Saved) bool {
		info, err := os.Stat(l.Folder().Path(s.Path))
		return err == nil && s.Path != "" && os.SameFile(info, wanted)
	})
}
