package relay

import (
	"net"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/host"
)

// forwarding has the local ports that each of this process's relays forwards to, by its own port.
// A relay adds no header, so it could not tell that a call had come round again.
var forwarding = struct {
	sync.Mutex
	ports map[int][]int
}{ports: map[int][]int{}}

// listenWithoutLoop opens a port to which the routes do not lead back. The port of an agent that is down is free,
// so the system may offer that very one.
func listenWithoutLoop(config host.ListenConfig, routes *routes) (net.Listener, error) {
	listener, err := config.Listen()
	if err != nil {
		return nil, err
	}

	port := portOf(listener.Addr())
	if claimPort(port, routes.localPorts()) {
		return listener, nil
	}
	defer func() { _ = listener.Close() }() // Until then, it is not offered again.

	if config.Port == 0 {
		return listenWithoutLoop(config, routes)
	}

	return nil, fault.New(fault.Usage, "The agent's card leads to port %d, so a tap there would call itself", port).
		WithHint("Choose another port; 0 picks a free one.").
		WithCause(host.ErrCannotListen)
}

// claimPort records where a port forwards to, unless that would close a loop.
func claimPort(port int, destinations []int) bool {
	forwarding.Lock()
	defer forwarding.Unlock()

	var leadsBack func(destination int) bool
	leadsBack = func(destination int) bool {
		return destination == port || slices.ContainsFunc(forwarding.ports[destination], leadsBack)
	}
	if slices.ContainsFunc(destinations, leadsBack) {
		return false
	}

	forwarding.ports[port] = destinations
	return true
}

func forgetPort(port int) {
	forwarding.Lock()
	defer forwarding.Unlock()

	delete(forwarding.ports, port)
}

// refuseSelf checks a new connection to the agent, whose host may be another name for this machine.
func (r *Relay) refuseSelf(conn net.Conn) error {
	own := r.listener.Addr().(*net.TCPAddr)
	local, _ := conn.LocalAddr().(*net.TCPAddr)
	remote, _ := conn.RemoteAddr().(*net.TCPAddr)
	if local == nil || remote == nil || remote.Port != own.Port {
		return nil
	}

	isThisMachine := remote.IP.IsLoopback() || remote.IP.Equal(local.IP)
	if remote.IP.Equal(own.IP) || (own.IP.IsUnspecified() && isThisMachine) {
		return fault.New(fault.Unreachable, "The agent's address leads back to the tap").
			WithHint("Start the tap on another port.")
	}
	return nil
}

func portOf(address net.Addr) int { return address.(*net.TCPAddr).Port }
