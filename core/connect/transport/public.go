package transport

import (
	"net"
	"net/netip"
)

// IsPublic reports whether the client of NewPublic would connect to an address.
func IsPublic(address netip.Addr) bool {
	return refusePrivate("", net.JoinHostPort(address.String(), "0"), nil) == nil
}
