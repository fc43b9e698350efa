package workspace

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// The names in a workspace's folder.
const (
	FileName       = "a2adesk.yaml"
	RequestsFolder = "requests"
	TeamsFolder    = "teams"
)

const byteOrderMark = "\ufeff"

// Folder is a workspace's absolute path. Its methods take paths inside it, with slashes, and follow no link out of
// it. Texts have plain line feeds and no byte order mark, whatever the file has.
type Folder string

// Clash is the error for a file that is not as its writer last saw it.
type Clash struct {
	Path string
	// OnDisk is the file's text now.
	OnDisk string
	// IsGone is set if the file has been deleted.
	IsGone bool
}

func (c *Clash) Error() string {
	if c.IsGone {
		return c.Path + " has been deleted"
	}

	return c.Path + " has changed on disk"
}

// Find returns the nearest folder, from a path upwards, that has a workspace's file.
func Find(start string) (folder Folder, found bool) {
	current, err := filepath.Abs(start)
	if err != nil {
		return "", false
	}

	for {
		if _, err := os.Lstat(filepath.Join(current, FileName)); err == nil {
			return folderAt(current), true
		}

		parent := filepath.Dir(current)
		if parent == current {
			return "", false
		}
		current = parent
	}
}

// folderAt gives a folder one name however it is reached, since its secrets and approvals are kept under that.
func folderAt(absolute string) Folder {
	resolved, _ := filepath.EvalSymlinks(absolute) // It may not exist yet.
	return Folder(cmp.Or(resolved, absolute))
}

// Path returns the absolute path of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Relative is the opposite of Path.
func (f Folder) Relative(absolute string) (name string, isInside bool) {
	relative, err := filepath.Rel(string(f), absolute)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// Read returns a file's text. For a missing file, the error matches fs.ErrNotExist.
func (f Folder) Read(name string) (text string, err error) {
	err = f.with("read", name, func(root *os.Root) error {
		raw, err := readRaw(root, name)
		text = normalize(raw)
		return err
	})

	return text, err
}

// List returns what is in a subfolder, by name, but for hidden files. A missing subfolder is empty.
func (f Folder) List(name string) (entries []fs.DirEntry, err error) {
	err = f.with("list", name, func(root *os.Root) error {
		all, err := fs.ReadDir(root.FS(), name)
		for _, entry := range all {
			if !isHidden(entry.Name()) {
				entries = append(entries, entry)
			}
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}

	return entries, err
}

// Create writes a new file, with any folders that it needs. If it exists, the error matches fs.ErrExist.
func (f Folder) Create(name, text string) error {
	if err := f.MakeFolder(path.Dir(name)); err != nil {
		return err
	}

	return f.with("create", name, func(root *os.Root) error {
		if _, err := root.Lstat(name); err == nil {
			return fs.ErrExist
		}

		return writeAtomically(root, name, text, 0o666)
	})
}

// Replace changes a file's text, which must still be as before. Otherwise the error is a *Clash.
// The file keeps its line ends, byte order mark and permissions.
func (f Folder) Replace(name, before, after string) error {
	return f.with("write", name, func(root *os.Root) error {
		raw, err := readRaw(root, name)
		if errors.Is(err, fs.ErrNotExist) {
			return &Clash{Path: name, IsGone: true}
		}
		if err != nil {
			return err
		}

		onDisk := normalize(raw)
		if onDisk == after {
			return nil
		}
		if onDisk != before {
			return &Clash{Path: name, OnDisk: onDisk}
		}

		info, err := root.Stat(name)
		if err != nil {
			return err
		}

		return writeAtomically(root, name, inStyleOf(raw, after), info.Mode().Perm())
	})
}

// Rename moves a file or a subfolder. If the new name is taken, the error matches fs.ErrExist.
func (f Folder) Rename(from, to string) error {
	if err := f.MakeFolder(path.Dir(to)); err != nil {
		return err
	}

	return f.with("create", to, func(root *os.Root) error {
		source, err := root.Lstat(from)
		if err != nil {
			return err
		}

		// Where case is ignored, a change of case alone finds the file itself.
		if taken, err := root.Lstat(to); err == nil && !os.SameFile(source, taken) {
			return fs.ErrExist
		}

		return root.Rename(from, to)
	})
}

// Remove deletes a file, or a subfolder that is empty.
func (f Folder) Remove(name string) error {
	return f.with("delete", name, func(root *os.Root) error { return root.Remove(name) })
}

// MakeFolder makes a subfolder and its parents, unless they exist.
func (f Folder) MakeFolder(name string) error {
	_ = os.MkdirAll(string(f), 0o700) // The default workspace is made by its first write. The next step reports a failure.

	return f.with("create", name, func(root *os.Root) error {
		err := root.MkdirAll(name, 0o777)
		if errors.Is(err, fs.ErrExist) { // Callers take that to mean that another name for their file would do.
			return errors.New("a file is in the way")
		}
		return err
	})
}

// with runs an operation on the folder, and words its error.
func (f Folder) with(verb, name string, operation func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if err == nil {
		err = operation(root)
		_ = root.Close() // It holds no writes.
	}

	if _, isClash := errors.AsType[*Clash](err); isClash || err == nil {
		return err
	}

	cause := err
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		cause = pathErr.Err
	}

	return fault.New(fault.Usage, "Cannot %s %s: %v", verb, name, cause).WithCause(err)
}

// readRaw keeps a byte order mark, as UTF-8's.
func readRaw(root *os.Root, name string) (string, error) {
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	data, err := limit.YAML.ReadAll(file)
	if err != nil {
		return "", err
	}

	text, err := jsondoc.DecodeText(data)
	if strings.HasPrefix(string(data), byteOrderMark) {
		text = byteOrderMark + text
	}

	return text, err
}

func normalize(raw string) string {
	return strings.ReplaceAll(strings.TrimPrefix(raw, byteOrderMark), "\r\n", "\n")
}

// inStyleOf gives a text the line ends and the byte order mark of a file.
func inStyleOf(raw, text string) string {
	if 2*strings.Count(raw, "\r\n") > strings.Count(raw, "\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(raw, byteOrderMark) {
		text = byteOrderMark + text
	}

	return text
}

// writeAtomically refuses a text that could not be read again.
func writeAtomically(root *os.Root, name, text string, mode fs.FileMode) error {
	if err := limit.YAML.Check(len(text)); err != nil {
		return err
	}

	return writeWhole(root, name, text, mode)
}

// writeWhole renames a hidden file into place, so that no reader and no crash sees half of it.
func writeWhole(root *os.Root, name, text string, mode fs.FileMode) error {
	temporary := path.Join(path.Dir(name), ".a2adesk-"+rand.Text()[:8])
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}

	_, err = file.WriteString(text)
	err = cmp.Or(err, file.Sync(), file.Close())
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary) // The first error is the one to report.
	}

	return err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// IsYAML reports whether a file's name is that of a suite or a team.
func IsYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}
