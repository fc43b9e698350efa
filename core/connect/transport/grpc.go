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

// grpcPrefixSize is one byte that says whether a message is compressed, and four for its length.
const grpcPrefixSize = 5

// IsGRPC reports whether headers announce gRPC.
func IsGRPC(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/grpc")
}

// GRPCBody frames a message as the body of a request.
func GRPCBody(message []byte) []byte {
	const uncompressed = 0

	prefix := binary.BigEndian.AppendUint32([]byte{uncompressed}, uint32(len(message)))
	return append(prefix, message...)
}

// ReadMessages reads the body of a gRPC response. Whenever it would have to wait for more, it delivers the
// frames that have arrived. Decode turns a message into a frame, and must not keep the message's bytes.
func ReadMessages(body io.Reader, decode func(message []byte) string, deliver func(frames []string)) error {
	stream := bufio.NewReaderSize(body, readSize)
	var frames []string
	var buffer []byte

	flush := func() {
		if len(frames) > 0 {
			deliver(frames)
			frames = frames[:0]
		}
	}
	defer flush()

	read := func(size int) ([]byte, error) {
		if stream.Buffered() < size {
			flush()
		}

		buffer = slices.Grow(buffer[:0], size)[:size]
		_, err := io.ReadFull(stream, buffer)
		return buffer, err
	}

	for {
		prefix, err := read(grpcPrefixSize)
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

		message, err := read(size)
		if err != nil {
			return err
		}

		frames = append(frames, decode(message))
	}
}
