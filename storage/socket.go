package storage

import (
	"net"
	"os"
	"path/filepath"
)

const (
	sharedFolderName = "running"
	socketName       = "socket"
	// maxSocketPath is the longest path of a socket that every system takes.
	maxSocketPath = 103
)

// sharedFolder is where the processes that use a store meet. It has the socket and the claims, and only this user
// can enter it.
type sharedFolder string

// sharedFolderIn creates the folder. If it cannot, the store still opens, for one process.
func sharedFolderIn(dataFolder string) sharedFolder {
	path := filepath.Join(dataFolder, sharedFolderName)
	_ = os.Mkdir(path, 0o700)

	return sharedFolder(path)
}

func (f sharedFolder) pathOf(name string) string { return filepath.Join(string(f), name) }

// listen must be called with the store's lock held, since it replaces any socket that is there.
func (f sharedFolder) listen() (listener *net.UnixListener, err error) {
	// A copy of the data folder may have come with other permissions.
	if err := os.Chmod(string(f), 0o700); err != nil {
		return nil, err
	}

	f.removeSocket()

	err = f.withSocketAddress(func(address *net.UnixAddr) (err error) {
		listener, err = net.ListenUnix("unix", address)
		return err
	})
	if err != nil {
		return nil, err
	}

	listener.SetUnlinkOnClose(false)          // It may know the socket by a path that has gone.
	_ = os.Chmod(f.pathOf(socketName), 0o600) // The folder keeps others out already.

	return listener, nil
}

func (f sharedFolder) removeSocket() {
	_ = os.Remove(f.pathOf(socketName)) // There is one only if its owner is still there, or was killed.
}

func (f sharedFolder) dial() (conn net.Conn, err error) {
	err = f.withSocketAddress(func(address *net.UnixAddr) (err error) {
		conn, err = net.Dial("unix", address.Name)
		return err
	})

	return conn, err
}

// withSocketAddress gives a path to the socket that is short enough. If the real one is not, that goes through a
// link in a private temporary folder, which lasts only for the call.
func (f sharedFolder) withSocketAddress(use func(*net.UnixAddr) error) error {
	target, err := filepath.Abs(string(f))
	if err != nil {
		return err
	}

	if path := filepath.Join(target, socketName); len(path) <= maxSocketPath {
		return use(&net.UnixAddr{Name: path})
	}

	parent := os.TempDir()
	if len(parent) > maxSocketPath-len("/a2adesk-4294967295/to/"+socketName) {
		parent = "/tmp"
	}

	private, err := os.MkdirTemp(parent, "a2adesk-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(private) //nolint:errcheck // It holds only the link.

	link := filepath.Join(private, "to")
	if err := os.Symlink(target, link); err != nil {
		return err
	}

	return use(&net.UnixAddr{Name: filepath.Join(link, socketName)})
}
