package workspace

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

// Save replaces a file's text, as Folder.Replace does, unless the new text adds a secret.
// With no text before, it creates the file if that is missing.
func (w *Workspace) Save(name, before, after string) error {
	if err := w.CheckNoNewSecret(before, after); err != nil {
		return err
	}

	err := w.Folder.Replace(name, before, after)
	clash, isClash := errors.AsType[*Clash](err)
	isMissing := errors.Is(err, fs.ErrNotExist) || (isClash && clash.IsGone)
	if isMissing && before == "" {
		err = w.Folder.Create(name, after)
	}
	if err != nil {
		return err
	}

	w.manager.NoteChanges(w.Folder, name)
	return nil
}

// Edit saves a change to a file as it is on disk now. A missing file is empty.
func (w *Workspace) Edit(name string, change func(text string) (string, error)) error {
	w.manager.editMu.Lock()
	defer w.manager.editMu.Unlock()

	before, err := w.Folder.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	after, err := change(before)
	if err != nil {
		return err
	}

	return w.Save(name, before, after)
}

// SecretInText is the cause of the fault for a text that was not saved because it has a secret.
type SecretInText struct {
	// Line counts from 1.
	Line  int
	Value string
}

func (*SecretInText) Error() string { return "a secret never goes into a file" }

// CheckNoNewSecret refuses a text with one of the workspace's secrets, or with a value that is named or shaped like a
// credential. One that the file had before is the user's own choice, and saving does not make that worse.
func (w *Workspace) CheckNoNewSecret(before, after string) error {
	mask := w.Mask()
	oldLines := map[string]bool{}
	for line := range strings.Lines(before) {
		oldLines[strings.TrimSpace(line)] = true
	}

	for i, line := range strings.Split(after, "\n") {
		if oldLines[strings.TrimSpace(line)] {
			continue
		}

		isOld := func(value string) bool { return strings.Contains(before, value) }
		if found := slices.DeleteFunc(secret.Hidden(line, mask.Text(line)), isOld); len(found) > 0 {
			return fault.New(fault.Usage, "Not saved, because line %d has a secret", i+1).
				WithHint("List a name under secrets in " + FileName + ", and write {{name}} in its place.").
				WithCause(&SecretInText{Line: i + 1, Value: found[0]})
		}
	}

	return nil
}

// Mask hides the secrets that a file may not have.
func (w *Workspace) Mask() secret.Mask {
	return secret.Mask(nil).With(w.knownSecrets()...).OnlyDistinctive()
}

// knownSecrets returns the values that this process has, without opening the keychain.
func (w *Workspace) knownSecrets() []string {
	known := w.manager.secrets.all()

	anywhere := Environment{Workspace: w}
	for _, name := range anywhere.secretNames() {
		if value, source := anywhere.givenSecret(name); source != "" {
			known = append(known, value)
		}
	}

	return known
}
