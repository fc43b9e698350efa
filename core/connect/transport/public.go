package transport

import (
	"errors"
	"net"
	"net/netip"
	"syscall"

	"a2adesk/core/base/limit"
)

var errPrivate = errors.New("it is not a public address")

// nonPublicRanges are global in form only, or can carry a private address inside.
var nonPublicRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("64:ff9b::/32"),
	netip.MustParsePrefix("2002::/16"),
}

// NewPublic returns the client for addresses that an agent chooses. It reaches public hosts only.
// It uses no proxy, because it could not tell which address a proxy connects to.
func NewPublic(userAgent string) *Client {
	dialer := &net.Dialer{Timeout: limit.ConnectTimeout, Control: refusePrivate}
	return newClient(userAgent, router{dialer: dialer})
}

// IsPublic reports whether the client of NewPublic would connect to an address.
func IsPublic(address netip.Addr) bool {
	hostPort := net.JoinHostPort(address.String(), "0")
	return refusePrivate("", hostPort, nil) == nil
}

// refusePrivate runs for every connection, after the name is resolved, so a redirect cannot bypass it.
func refusePrivate(_, hostPort string, _ syscall.RawConn) error {
	peer, err := netip.ParseAddrPort(hostPort)
	if err != nil {
		return errPrivate
	}

	address := peer.Addr().Unmap()
	if !address.IsGlobalUnicast() || address.IsPrivate() {
		return errPrivate
	}

	for _, prefix := range nonPublicRanges {
		if prefix.Contains(address) {
			return errPrivate
		}
	}

	return nil
}
