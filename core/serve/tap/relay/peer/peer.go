// Package peer tells which process is at the other end of a loopback connection, and which serves a port.
// It knows only on Linux, and only of the user's own processes.
package peer

import (
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// socket is what the system says of one end of a connection.
type socket struct {
	// inode is zero once no process has the socket open.
	inode uint32
	user  int
}

// isSearchable reports whether the socket's process could be found, which another user's cannot.
func (s socket) isSearchable() bool {
	return s.inode != 0 && (s.user == os.Geteuid() || os.Geteuid() == 0)
}

// otherEnd looks up the other end of a connection.
func otherEnd(conn net.Conn) (found socket, isKnown bool) {
	local, isLocalTCP := conn.LocalAddr().(*net.TCPAddr)
	remote, isRemoteTCP := conn.RemoteAddr().(*net.TCPAddr)
	if !isLocalTCP || !isRemoteTCP || !remote.IP.IsLoopback() {
		return socket{}, false
	}

	return findSocket(remote.AddrPort(), local.AddrPort())
}

// HasClosed reports whether the other end of a connection has closed it altogether, rather than only stopped writing.
// TCP itself does not tell the two apart.
func HasClosed(conn net.Conn) (hasClosed, isKnown bool) {
	found, isKnown := otherEnd(conn)
	return isKnown && found.inode == 0, isKnown
}

// A search is counted in the files that it looks at, each of which takes a microsecond or two.
const (
	// filesWhileWaiting is as far as a search goes while a call waits. It then goes on, for later calls.
	filesWhileWaiting = 1000
	filesPerSearch    = 50_000
	// filesPerSecond bounds all searches for callers, so that a flood of connections is not slowed down.
	filesPerSecond = 5000
	// lookupCost is what asking for a socket costs, as a number of files.
	lookupCost = 20

	maxRecentProcesses = 16
)

// searches is shared by every listener, since a process that calls one agent often serves another.
var searches struct {
	sync.Mutex
	// recent has the processes that were last found, which are looked at first.
	recent []int
	// paidUntil is when the files that have been looked at will have been earned.
	paidUntil time.Time
}

// mayLook reports whether the searches so far leave room for another.
func mayLook() bool {
	const burst = filesPerSearch / filesPerSecond * time.Second

	searches.Lock()
	defer searches.Unlock()

	return time.Until(searches.paidUntil) < burst
}

// search returns the processes that have a socket open, up to a number of them, and how many files it looked at.
func search(inode uint32, maxProcesses, maxFiles int) (found []int, files int) {
	searches.Lock()
	recent := slices.Clone(searches.recent)
	searches.Unlock()

	found, files = findHolders(inode, recent, maxProcesses, maxFiles)

	searches.Lock()
	defer searches.Unlock()

	others := slices.DeleteFunc(searches.recent, func(id int) bool { return slices.Contains(found, id) })
	recent = slices.Concat(found, others)
	searches.recent = recent[:min(len(recent), maxRecentProcesses)]

	return found, files
}

// spend counts files that have been looked at against the searches to come.
func spend(files int) {
	searches.Lock()
	defer searches.Unlock()

	owed := max(time.Until(searches.paidUntil), 0)
	searches.paidUntil = time.Now().Add(owed + time.Duration(files)*time.Second/filesPerSecond)
}

// Process is one whose search may still be going on.
type Process struct{ id atomic.Int64 }

// ID returns the process's id, or zero while that is not known.
func (p *Process) ID() int { return int(p.id.Load()) }

// Caller is the other end of a connection.
type Caller struct {
	Conn net.Conn

	once    sync.Once
	process Process
}

// Process returns the caller's process. The first call looks for it briefly.
func (c *Caller) Process() *Process {
	c.once.Do(c.find)
	return &c.process
}

// isSearchingLong keeps the long searches for callers to one at a time.
var isSearchingLong atomic.Bool

func (c *Caller) find() {
	if !mayLook() {
		return
	}

	other, _ := otherEnd(c.Conn)
	if !other.isSearchable() {
		return
	}

	findWithin := func(maxFiles int) bool {
		found, files := search(other.inode, 1, maxFiles)
		spend(files + lookupCost)

		if len(found) == 1 {
			c.process.id.Store(int64(found[0]))
		}
		return len(found) == 1
	}

	if !findWithin(filesWhileWaiting) && isSearchingLong.CompareAndSwap(false, true) {
		go func() {
			defer isSearchingLong.Store(false)
			findWithin(filesPerSearch)
		}()
	}
}

// Server is whatever listens on a port of this machine.
type Server struct {
	// Addresses are tried in order.
	Addresses []netip.AddrPort

	last atomic.Pointer[listener]
}

type listener struct {
	socket
	process Process
}

// Find looks for the process, and waits for the search. That suits the time before any call.
func (s *Server) Find() { s.refresh(func(search func()) { search() }) }

// Process returns the process that listens now. It stays unknown if several share the port, as a server's workers do,
// since any of them may take a call.
func (s *Server) Process() *Process {
	return &s.refresh(func(search func()) { go search() }).process
}

// refresh returns the port's listener. If that is a new one, it has start begin the search for its process.
func (s *Server) refresh(start func(search func())) *listener {
	current := new(listener)
	for i := 0; i < len(s.Addresses) && current.inode == 0; i++ {
		current.socket, _ = findSocket(s.Addresses[i], netip.AddrPort{})
	}

	last := s.last.Load()
	switch {
	case last != nil && last.inode == current.inode:
		return last
	case !s.last.CompareAndSwap(last, current):
		return s.last.Load()
	case current.isSearchable():
		start(func() {
			if found, _ := search(current.inode, 2, filesPerSearch); len(found) == 1 {
				current.process.id.Store(int64(found[0]))
			}
		})
	}

	return current
}
