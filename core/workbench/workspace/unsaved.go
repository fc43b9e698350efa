package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
)

// UnsavedBucket is the bucket that Unsaved uses.
const UnsavedBucket = "unsaved-files"

// Unsaved keeps the edits to a workspace's files that have not been saved, so that closing an editor loses nothing.
type Unsaved struct {
	workspace *Workspace
	records   kv.Records[unsavedRecord]
}

type unsavedRecord struct {
	// Text is masked.
	Text string `json:"text"`
	// Base is a digest of the text that was edited. It is empty if the file had changed since.
	Base string `json:"base,omitempty"`
}

// Edits are a file's text as the user left it.
type Edits struct {
	Text string
	// IsClashing is set if the file has changed since the edits began.
	IsClashing bool
}

// Unsaved returns the workspace's share of a bucket.
func (w *Workspace) Unsaved(bucket kv.Bucket) Unsaved {
	return Unsaved{workspace: w, records: kv.Records[unsavedRecord]{Bucket: bucket}}
}

// Key returns a prefix for the keys of what a store holds about this folder.
func (f Folder) Key() string { return digest(string(f)) + "/" }

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func (u Unsaved) key(name string) string { return u.workspace.Folder.Key() + name }

// Keep stores a masked copy of the edits to a file, whose text on disk is given.
func (u Unsaved) Keep(name, onDisk string, edits Edits) error {
	mask := u.workspace.Mask()

	var masked strings.Builder
	for line := range strings.Lines(edits.Text) {
		masked.WriteString(mask.Text(line))
	}

	record := unsavedRecord{Text: masked.String()}
	if !edits.IsClashing {
		record.Base = digest(onDisk)
	}

	return u.records.Save(u.key(name), record)
}

// Load returns the edits to a file. A masked line gets its secret back if the file on disk has that line.
func (u Unsaved) Load(name, onDisk string) (edits Edits, found bool, err error) {
	record, found, err := u.records.Load(u.key(name))
	if !found || err != nil {
		return Edits{}, false, err
	}

	edits = Edits{Text: record.Text, IsClashing: record.Base != digest(onDisk)}
	if secret.IsMasked(edits.Text) {
		edits.Text = unmaskLines(edits.Text, onDisk, u.workspace.Mask())
	}

	return edits, true, nil
}

// unmaskLines leaves a line masked if it could stand for several, so that no secret lands in another's place.
func unmaskLines(masked, original string, mask secret.Mask) string {
	originals := map[string]string{}
	for line := range strings.SplitSeq(original, "\n") {
		hidden := mask.Text(line)
		if other, isTaken := originals[hidden]; isTaken && other != line {
			line = hidden
		}
		originals[hidden] = line
	}

	lines := strings.Split(masked, "\n")
	for i, line := range lines {
		if restored, found := originals[line]; found {
			lines[i] = restored
		}
	}

	return strings.Join(lines, "\n")
}

// Names returns the files that have unsaved edits, at a path or under it. They may no longer exist.
func (u Unsaved) Names(path string) ([]string, error) {
	keys, err := u.records.Keys(u.key(path))

	var names []string
	for _, key := range keys {
		if name := strings.TrimPrefix(key, u.key("")); IsAtOrUnder(name, path) {
			names = append(names, name)
		}
	}

	return names, err
}

// Discard drops the edits to a file, or to all the files in a subfolder.
func (u Unsaved) Discard(path string) error {
	names, err := u.Names(path)
	if len(names) == 0 {
		return err
	}

	for i, name := range names {
		names[i] = u.key(name)
	}

	return u.records.Delete(names...)
}

// Move makes the edits follow a file or a subfolder that has been renamed.
func (u Unsaved) Move(from, to string) error {
	names, err := u.Names(from)
	if err != nil {
		return err
	}

	for _, name := range names {
		record, _, err := u.records.Load(u.key(name))
		if err != nil {
			return err
		}

		if err := u.records.Save(u.key(to+strings.TrimPrefix(name, from)), record); err != nil {
			return err
		}
	}

	return u.Discard(from)
}

// IsAtOrUnder reports whether a name in a workspace is a path, or is in the subfolder at that path.
func IsAtOrUnder(name, path string) bool {
	return name == path || strings.HasPrefix(name, path+"/")
}
