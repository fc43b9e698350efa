package storage

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// patientConn gives up on an owner that stays silent. It counts short waits rather than setting one deadline,
// so that the time for which this process was itself suspended is not held against the owner.
type patientConn struct {
	net.Conn
	isSilent *atomic.Bool
	// carried counts the bytes in both directions.
	carried int
	// isBroken is set once a read or a write has failed.
	isBroken bool
}

func (c *patientConn) Read(buffer []byte) (int, error) {
	n, err := c.wait(func() (int, error) { return c.Conn.Read(buffer) })
	if n > 0 {
		c.isSilent.Store(false)
	}

	return n, err
}

func (c *patientConn) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		n, err = c.wait(func() (int, error) { return c.Conn.Write(data[written:]) })
		written += n
	}

	return written, err
}

// wait repeats a transfer until it moves some bytes, fails, or has timed out for too long.
func (c *patientConn) wait(transfer func() (int, error)) (n int, err error) {
	limit := silenceLimit
	if c.isSilent.Load() {
		limit = 2 * heartbeatInterval
	}

	for waited := time.Duration(0); waited < limit; waited += heartbeatInterval {
		_ = c.SetDeadline(time.Now().Add(heartbeatInterval)) // If it is closed, the transfer says so.

		n, err = transfer()
		c.carried += n

		if !errors.Is(err, os.ErrDeadlineExceeded) {
			c.isBroken = c.isBroken || err != nil
			return n, err
		}
		if n > 0 {
			return n, nil
		}
	}

	c.isSilent.Store(true)
	return 0, err
}

func (c *patientConn) hangUp() {
	_ = c.Close() // Nothing is buffered.
}
