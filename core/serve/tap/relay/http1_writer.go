package relay

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"a2adesk/core/serve/tap/relay/http1"
	"a2adesk/core/serve/tap/relay/peer"
)

// http1Writer writes an answer that the relay frames itself.
type http1Writer struct {
	request   *http1Exchange
	hasBody   bool
	isChunked bool
}

func (w *http1Writer) start(status int, header http.Header, _ bool) {
	request := w.request
	isHTTP11 := request.head != nil && request.head.Protocol == "HTTP/1.1"
	w.hasBody = http1.HasBody(request.method, status)
	w.isChunked = w.hasBody && isHTTP11 && header["Content-Length"] == nil

	var head bytes.Buffer
	head.WriteString("HTTP/1.1 " + statusText(status) + "\r\n")
	_ = header.Write(&head) // A buffer takes everything.

	if w.isChunked {
		head.WriteString("Transfer-Encoding: chunked\r\n")
	}
	if !request.keepsOpen && status != http.StatusSwitchingProtocols {
		head.WriteString("Connection: close\r\n")
	}

	head.WriteString("\r\n")
	_, _ = head.WriteTo(request.conn) // The next write or read reports a failure.
}

func (w *http1Writer) Write(p []byte) (int, error) {
	var err error
	switch {
	case !w.hasBody || len(p) == 0:
	case w.isChunked:
		_, err = fmt.Fprintf(w.request.conn, "%x\r\n%s\r\n", len(p), p)
	default:
		_, err = w.request.conn.Write(p)
	}

	return len(p), err
}

func (w *http1Writer) finish(trailer http.Header) {
	if !w.isChunked {
		return
	}

	end := bytes.NewBufferString("0\r\n")
	_ = trailer.Write(end) // A buffer takes everything.
	end.WriteString("\r\n")

	_, _ = end.WriteTo(w.request.conn) // The next read reports a failure.
}

// wait is called only on the goroutine that reads the caller's requests.
func (w *http1Writer) wait(pause time.Duration) bool {
	const pollInterval = 50 * time.Millisecond

	conn := w.request.conn
	deadline := time.Now().Add(pause)

	_ = conn.SetReadDeadline(deadline) // It fails only on a closed connection, which the read reports.
	defer func() { _ = conn.SetReadDeadline(time.Time{}) }()

	for time.Now().Before(deadline) && w.request.relay.ctx.Err() == nil {
		_, err := conn.in.Peek(conn.in.Buffered() + 1)
		if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			continue
		}

		// No read can tell any more whether the caller is there. Where the system cannot either, it has gone.
		hasClosed, isKnown := peer.HasClosed(conn)
		isWaiting := (errors.Is(err, io.EOF) && isKnown) || errors.Is(err, bufio.ErrBufferFull)
		if hasClosed || !isWaiting {
			return false
		}

		time.Sleep(min(pollInterval, time.Until(deadline)))
	}

	return w.request.relay.ctx.Err() == nil
}
