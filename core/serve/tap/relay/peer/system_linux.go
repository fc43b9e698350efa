package peer

import (
	"encoding/binary"
	"net/netip"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// socketID, diagRequest and diagReply are the structures of sock_diag(7), each after netlink's header.
type socketID struct {
	// The ports are big-endian.
	LocalPort  [2]byte
	RemotePort [2]byte
	Local      [16]byte
	Remote     [16]byte
	Interface  uint32
	Cookie     uint64
}

type diagRequest struct {
	Header   unix.NlMsghdr
	Family   uint8
	Protocol uint8
	_        [2]byte
	States   uint32
	ID       socketID
}

type diagReply struct {
	Header unix.NlMsghdr
	_      [4]byte
	ID     socketID
	_      [3]uint32
	User   uint32
	Inode  uint32
}

// findSocket asks the kernel for one TCP socket, or for a listener if there is no remote address.
// Reading /proc/net/tcp instead would list every socket of the machine.
func findSocket(local, remote netip.AddrPort) (found socket, isKnown bool) {
	netlink, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return socket{}, false
	}
	defer func() { _ = unix.Close(netlink) }() // Nothing is waiting to be written.

	request := newRequest(local, remote)
	message, _ := binary.Append(nil, binary.NativeEndian, request) // Its size is fixed.
	if _, err := unix.Write(netlink, message); err != nil {
		return socket{}, false
	}

	buffer := make([]byte, 1024)
	if _, _, err := unix.Recvfrom(netlink, buffer, unix.MSG_DONTWAIT); err != nil {
		return socket{}, false
	}

	var reply diagReply
	_, _ = binary.Decode(buffer, binary.NativeEndian, &reply) // The buffer is larger.

	// A kernel without this interface says that there is no such socket, as does one whose socket has gone.
	// It may also give the port's listener in place of a connection.
	if reply.Header.Type == unix.NLMSG_ERROR || reply.ID.RemotePort != request.ID.RemotePort {
		return socket{}, false
	}
	return socket{inode: reply.Inode, user: int(reply.User)}, true
}

func newRequest(local, remote netip.AddrPort) diagRequest {
	request := diagRequest{
		Header:   unix.NlMsghdr{Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST},
		Family:   unix.AF_INET6,
		Protocol: unix.IPPROTO_TCP,
		States:   ^uint32(0),
		ID:       socketID{Cookie: ^uint64(0)},
	}
	request.Header.Len = uint32(binary.Size(request))
	if local.Addr().Unmap().Is4() {
		request.Family = unix.AF_INET
	}

	binary.BigEndian.PutUint16(request.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(request.ID.RemotePort[:], remote.Port())
	copy(request.ID.Local[:], local.Addr().Unmap().AsSlice())
	copy(request.ID.Remote[:], remote.Addr().Unmap().AsSlice())

	return request
}

// findHolders looks for the processes that have a socket open: among the likely ones, and then among all, newest
// first. It also returns how many files it looked at.
func findHolders(inode uint32, likely []int, maxProcesses, maxFiles int) (found []int, files int) {
	link := "socket:[" + strconv.FormatUint(uint64(inode), 10) + "]"

	isDoneAfter := func(id int) bool {
		holds, looked := holdsLink(id, link, maxFiles-files)
		files += looked + 1
		if holds {
			found = append(found, id)
		}

		return len(found) == maxProcesses || files >= maxFiles
	}

	if slices.ContainsFunc(likely, isDoneAfter) {
		return found, files
	}

	for _, id := range numbersIn("/proc") {
		if !slices.Contains(likely, id) && isDoneAfter(id) {
			break
		}
	}
	return found, files
}

// holdsLink reports whether any of a process's open files is a link with some text.
func holdsLink(id int, link string, maxFiles int) (holds bool, files int) {
	folder := "/proc/" + strconv.Itoa(id) + "/fd/"
	descriptors := numbersIn(folder)
	buffer := make([]byte, len(link)+1)

	for _, descriptor := range descriptors[:min(len(descriptors), maxFiles)] {
		size, err := unix.Readlink(folder+strconv.Itoa(descriptor), buffer)
		if err == nil && string(buffer[:size]) == link {
			return true, len(descriptors)
		}
	}

	return false, len(descriptors)
}

// numbersIn returns the numbers among the names in a folder, highest first. A folder that cannot be read has none.
func numbersIn(path string) []int {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()

	names, _ := folder.Readdirnames(0) // The process may have ended.
	numbers := make([]int, 0, len(names))
	for _, name := range slices.Backward(names) {
		if number, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, number)
		}
	}

	return numbers
}
