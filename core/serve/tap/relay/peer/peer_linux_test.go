package peer_test

import (
	"net"
	"net/netip"
	"os"
	"os/exec"
	"testing"
	"time"

	"a2adesk/core/serve/tap/relay/peer"
)

func must(t *testing.T, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()

	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func connect(t *testing.T) (listener *net.TCPListener, client *net.TCPConn, server net.Conn) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	client, err = net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
	must(t, err)
	server, err = listener.Accept()
	must(t, err)

	t.Cleanup(func() {
		_ = listener.Close()
		_ = client.Close()
		_ = server.Close()
	})

	if _, isKnown := peer.HasClosed(server); !isKnown {
		t.Skip("this kernel does not describe its sockets")
	}
	return listener, client, server
}

// share starts a process that has a socket open too, and returns its id.
func share(t *testing.T, socket interface{ File() (*os.File, error) }) int {
	file, err := socket.File()
	must(t, err)
	defer file.Close()

	holder := exec.Command("sleep", "600")
	holder.ExtraFiles = []*os.File{file}
	must(t, holder.Start())

	t.Cleanup(func() {
		_ = holder.Process.Kill()
		_ = holder.Wait()
	})
	return holder.Process.Pid
}

func TestTheCallersProcessIsFound(t *testing.T) {
	_, client, server := connect(t)
	want := share(t, client)
	must(t, client.Close())

	caller := peer.Caller{Conn: server}
	eventually(t, "the caller", func() bool { return caller.Process().ID() == want })
}

func TestAServersProcessIsKnownOnlyIfItIsAlone(t *testing.T) {
	listener, _, _ := connect(t)
	find := func() int {
		server := peer.Server{Addresses: []netip.AddrPort{listener.Addr().(*net.TCPAddr).AddrPort()}}
		server.Find()
		return server.Process().ID()
	}

	if got := find(); got != os.Getpid() {
		t.Errorf("our own port is served by %d", got)
	}

	worker := share(t, listener)
	if got := find(); got != 0 {
		t.Errorf("a shared port is served by %d", got)
	}

	must(t, listener.Close())
	if got := find(); got != worker {
		t.Errorf("the port of %d is served by %d", worker, got)
	}
}

func TestClosingIsToldFromOnlyStoppingToWrite(t *testing.T) {
	_, client, server := connect(t)

	must(t, client.CloseWrite())
	if hasClosed, isKnown := peer.HasClosed(server); hasClosed || !isKnown {
		t.Errorf("after half a close: %v, %v", hasClosed, isKnown)
	}

	must(t, client.Close())
	eventually(t, "the close", func() bool {
		hasClosed, _ := peer.HasClosed(server)
		return hasClosed
	})
}
