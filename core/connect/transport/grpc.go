package transport

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/limit"
)

// IsGRPC reports whether headers announce gRPC.
func IsGRPC(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/grpc")
}

// prefixSize is a byte that says whether a gRPC message is compressed, and four for its length.
const prefixSize = 5

// GRPCBody frames a message as the body of a request.
func GRPCBody(message []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

// ReadMessages reads the body of a gRPC response, and hands over all the messages that have arrived
// whenever it would have to wait for another. Each goes through read, which must not keep its bytes.
func ReadMessages(body io.Reader, read func(message []byte) string, deliver func(frames []string)) error {
	stream := bufio.NewReaderSize(body, readSize)
	var frames []string
	var buffer []byte

	next := func(size int) ([]byte, error) {
		if stream.Buffered() < size && len(frames) > 0 {
			deliver(frames)
			frames = frames[:0]
		}

		buffer = slices.Grow(buffer[:0], size)[:size]
		_, err := io.ReadFull(stream, buffer)
		return buffer, err
	}

	defer func() {
		if len(frames) > 0 {
			deliver(frames)
		}
	}()

	for {
		prefix, err := next(prefixSize)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if prefix[0] != 0 {
			return errors.New("a message is compressed, which was not offered")
		}

		size := int(binary.BigEndian.Uint32(prefix[1:]))
		if err := limit.Frame.Check(size); err != nil {
			return err
		}

		message, err := next(size)
		if err != nil {
			return err
		}

		frames = append(frames, read(message))
	}
}
