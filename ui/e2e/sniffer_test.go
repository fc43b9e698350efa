//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// sniffer forwards TCP connections, and keeps their bytes. It knows nothing of HTTP, so it changes nothing.
type sniffer struct {
	work sync.WaitGroup
	mu   sync.Mutex
	// hosts has the host and port that stand for each of the server's.
	hosts     map[string]string
	listeners []net.Listener
	sniffed   []sniffed
}

// sniffed is what went each way on a connection, or on one stream of HTTP/2.
type sniffed struct {
	sent     string
	received string
}

// before returns the host and port at which the sniffer stands before a server's.
func (s *sniffer) before(t testing.TB, server string) string {
	if own, ok := s.hosts[server]; ok {
		return own
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })

	s.listeners = append(s.listeners, listener)
	s.hosts[server] = listener.Addr().String()
	s.work.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			s.work.Go(func() { s.forward(conn, server) })
		}
	})

	return s.hosts[server]
}

func (s *sniffer) forward(client net.Conn, address string) {
	defer client.Close()

	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()

	var sent, received bytes.Buffer
	pass := func(to, from net.Conn, kept *bytes.Buffer) {
		_, _ = io.Copy(to, io.TeeReader(from, kept))
		_ = to.(*net.TCPConn).CloseWrite()
		_ = to.SetReadDeadline(time.Now().Add(10 * time.Second))
	}

	var sending sync.WaitGroup
	sending.Go(func() { pass(server, client, &sent) })
	pass(client, server, &received)
	sending.Wait()

	// Host is the one header that must differ.
	whole := sniffed{strings.ReplaceAll(sent.String(), "Host: "+client.LocalAddr().String(), "Host"), received.String()}

	s.mu.Lock()
	defer s.mu.Unlock()

	if frames, isHTTP2 := strings.CutPrefix(whole.sent, http2.ClientPreface); isHTTP2 {
		answers := streamsOf(whole.received)
		for id, request := range streamsOf(frames) {
			s.sniffed = append(s.sniffed, sniffed{request, answers[id]})
		}
	} else if whole.sent != "" {
		s.sniffed = append(s.sniffed, whole)
	}
}

// stop waits until the connections have been closed, and returns what they carried.
func (s *sniffer) stop() []sniffed {
	for _, listener := range s.listeners {
		_ = listener.Close()
	}

	s.work.Wait()
	return s.sniffed
}

// streamsOf returns the headers, data and trailers of each stream. The frames around them belong to one hop.
func streamsOf(frames string) map[uint32]string {
	framer := http2.NewFramer(nil, strings.NewReader(frames))
	framer.ReadMetaHeaders = hpack.NewDecoder(4096, nil)
	streams := map[uint32]string{}

	for frame, err := framer.ReadFrame(); err == nil; frame, err = framer.ReadFrame() {
		switch frame := frame.(type) {
		case *http2.DataFrame:
			streams[frame.StreamID] += string(frame.Data())
		case *http2.MetaHeadersFrame:
			fields := slices.DeleteFunc(frame.Fields, func(f hpack.HeaderField) bool { return f.Name == ":authority" })
			slices.SortStableFunc(fields, compareFields)
			streams[frame.StreamID] += fmt.Sprintln(fields)
		}
	}

	return streams
}

// compareFields keeps the order of a header's values, except for the names that Trailer announces, which are a set.
func compareFields(a, b hpack.HeaderField) int {
	if a.Name == "trailer" && b.Name == "trailer" {
		return strings.Compare(a.Value, b.Value)
	}
	return strings.Compare(a.Name, b.Name)
}
