//go:build !linux

package peer

import "net/netip"

func findSocket(_, _ netip.AddrPort) (found socket, isKnown bool) { return socket{}, false }

func findHolders(uint32, []int, int, int) (found []int, files int) { return nil, 0 }
