package storage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Folder keeps each record in a file of its own, so that a command can use it without opening the store.
// The folder is created by the first write.
type Folder string

// SignInFolder returns the folder of the agents' sign-in settings.
func SignInFolder(dataFolder string) Folder {
	return Folder(filepath.Join(dataFolder, "sign-ins"))
}

func (f Folder) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(string(f), hex.EncodeToString(sum[:12])+".json")
}

// Get returns nil for a key that is not there.
func (f Folder) Get(key string) ([]byte, error) {
	data, err := os.ReadFile(f.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}

	return data, err
}

// Put replaces the file atomically, so that no reader sees half of it.
func (f Folder) Put(key string, value []byte) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}

	file, err := os.CreateTemp(string(f), "new-")
	if err != nil {
		return err
	}

	_, err = file.Write(value)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}

	return os.Rename(file.Name(), f.path(key))
}

// Delete removes the given keys, whether or not they are there.
func (f Folder) Delete(keys ...string) error {
	for _, key := range keys {
		path := f.path(key)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}

		_ = os.Remove(path + lockSuffix) // It is empty, and may well not be there.
	}

	return nil
}

// Lock waits until no other process holds a key, and takes it. The system releases it if this process dies.
func (f Folder) Lock(ctx context.Context, key string) (unlock func(), err error) {
	lock := flock.New(f.path(key) + lockSuffix)
	if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
		return nil, err
	}

	unlock = func() { _ = lock.Unlock() } // This closes its file, which always releases it.
	return unlock, nil
}
