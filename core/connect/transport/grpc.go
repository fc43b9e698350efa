package transport

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/grpcjson"
)

// GRPCPrefixSize is one byte that says whether a message is compressed, and four for its length.
const GRPCPrefixSize = 5

// IsGRPC reports whether headers announce gRPC.
func IsGRPC(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/grpc")
}

// GRPCPrefix returns what comes before a message of some size.
func GRPCPrefix(size int) []byte {
	const uncompressed = 0

	return binary.BigEndian.AppendUint32([]byte{uncompressed}, uint32(size))
}

// GRPCSize reads the size of the message after a prefix. It is plain unless it is compressed, or the prefix is cut off.
func GRPCSize(prefix []byte) (size int, isPlain bool) {
	if len(prefix) < GRPCPrefixSize {
		return 0, false
	}
	return int(binary.BigEndian.Uint32(prefix[1:])), prefix[0] == 0
}

// GRPCBody frames a message as the body of a request. A large one is encoded as it is read, and must be closed.
func GRPCBody(message *grpcjson.Message) io.ReadCloser {
	write := func(to io.Writer) error {
		out := bufio.NewWriterSize(to, min(GRPCPrefixSize+message.Len(), readSize))
		_, _ = out.Write(GRPCPrefix(message.Len())) // The writer keeps its first error for Flush.
		message.Write(out)
		return out.Flush()
	}

	if message.Len() <= readSize {
		var body bytes.Buffer
		_ = write(&body) // A buffer takes everything.
		return io.NopCloser(&body)
	}

	reader, writer := io.Pipe()
	go func() { _ = writer.CloseWithError(write(writer)) }() // Closing a pipe never fails.
	return reader
}

// ReadMessages reads the body of a gRPC response. Whenever it would have to wait for more, it delivers the
// frames that have arrived. Decode turns a message into a frame, and must not keep the message's bytes.
func ReadMessages(response *http.Response, decode func(message []byte) string, deliver func(frames []string)) error {
	stream := bufio.NewReaderSize(response.Body, readSize)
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
		prefix, err := read(GRPCPrefixSize)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}

		size, isPlain := GRPCSize(prefix)
		if err := limit.Frame.Check(size); err != nil {
			return err
		}

		message, err := read(size)
		if err == nil && !isPlain {
			message, err = DecompressMessage(message, response.Header.Get("Grpc-Encoding"))
		}
		if err != nil {
			return err
		}

		frames = append(frames, decode(message))
		if cap(buffer) > limit.KeptBuffer {
			buffer = nil
		}
	}
}

// GRPCEncodings lists the kinds of compression that ReadMessages undoes.
const GRPCEncodings = "gzip,deflate"

// DecompressMessage undoes a gRPC message's compression, and applies the size limit to the message as it grows.
func DecompressMessage(message []byte, encoding string) ([]byte, error) {
	var reader io.Reader
	var err error

	switch encoding {
	case "gzip":
		reader, err = gzip.NewReader(bytes.NewReader(message))
	case "deflate":
		reader, err = zlib.NewReader(bytes.NewReader(message))
	default:
		return nil, fault.New(fault.BadReply, "A gRPC message is compressed as %q, which was not offered", encoding)
	}

	if err == nil {
		message, err = limit.Frame.ReadAll(reader)
	}

	if _, isTooLarge := errors.AsType[*limit.Error](err); err != nil && !isTooLarge {
		return nil, fault.New(fault.BadReply, "A gRPC message is not valid %s: %v", encoding, err)
	}

	return message, err
}
