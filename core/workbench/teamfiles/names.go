package teamfiles

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path"
	"regexp"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench/workspace"
)

// maxStemLength, in characters, keeps a file's name within what any file system allows.
const maxStemLength = 50

var (
	notInFileName = regexp.MustCompile(`[^\pL\pN]+`)
	// deviceName matches the names that a file cannot have on Windows, where the workspace may be cloned.
	deviceName = regexp.MustCompile(`^(?:con|prn|aux|nul|com\d|lpt\d)$`)
)

func stemFor(teamName string) string {
	letters := []rune(notInFileName.ReplaceAllString(strings.ToLower(teamName), "-"))
	stem := strings.Trim(string(letters[:min(len(letters), maxStemLength)]), "-")

	if deviceName.MatchString(stem) {
		return stem + "-team"
	}
	return cmp.Or(stem, "team")
}

// pathsFor yields the paths that a team's file could have, without end.
func pathsFor(teamName string) iter.Seq[string] {
	start := path.Join(workspace.TeamsFolder, stemFor(teamName))

	return func(yield func(string) bool) {
		name := start + ".yaml"
		for number := 2; yield(name); number++ {
			name = start + "-" + strconv.Itoa(number) + ".yaml"
		}
	}
}

// atFreePath calls write with each path for a team, until the error is not that the file exists.
func atFreePath(teamName string, write func(name string) error) (name string, err error) {
	for name = range pathsFor(teamName) {
		if err = write(name); !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return name, err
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
