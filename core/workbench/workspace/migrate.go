package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
)

// MoveOut moves what earlier versions kept in a bucket into the default workspace. It calls move with each key, which
// must write its files with Adopt and then delete its records. So it can be killed anywhere, and be run again.
//
// One process moves at a time. What cannot be moved stays in the bucket, and the fault, which names the kind, says so.
func (m *Manager) MoveOut(kind string, bucket kv.Bucket, keys []string, move func(*Workspace, string) error) error {
	if len(keys) == 0 {
		return nil
	}

	unlock, err := kv.Lock(bucket, func() error { return nil }) // No copy is held.
	if err == nil {
		defer unlock()

		w := m.load(m.defaultFolder)
		for _, key := range keys {
			err = errors.Join(err, move(w, key))
		}
	}
	if err == nil {
		return nil
	}

	return fault.New(fault.Storage, "Some %s could not be moved from the store into files: %v", kind, err).
		WithHint("They are kept, and will be moved at the next start.")
}

// Adopt is Create for a text from the store. It succeeds if the file has that text already. And it takes a text that
// is too large to be read here again, since the user can still open the file with another program.
func (f Folder) Adopt(name, text string) error {
	if err := f.MakeFolder(path.Dir(name)); err != nil {
		return err
	}

	return f.with("create", name, func(root *os.Root) error {
		if _, err := root.Lstat(name); err != nil {
			return writeWhole(root, name, text, 0o666)
		}

		if existing, _ := root.ReadFile(name); string(existing) != text {
			return fs.ErrExist
		}
		return nil
	})
}
