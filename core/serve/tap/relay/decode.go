package relay

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/zstd"

	"a2adesk/core/base/frozen"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
)

// decodeContent undoes a body's Content-Encoding.
func decodeContent(body io.Reader, header http.Header) (decoded io.ReadCloser, err error) {
	switch encoding := strings.ToLower(header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return io.NopCloser(body), nil
	case "gzip", "x-gzip":
		decoded, err = gzip.NewReader(body)
	case "deflate":
		decoded, err = zlib.NewReader(body)
	case "zstd":
		decoded, err = decodeZstd(body)
	default:
		err = fmt.Errorf("it is compressed as %q, which A2A Desk cannot undo", encoding)
	}

	if errors.Is(err, io.EOF) {
		return http.NoBody, nil
	}
	return decoded, err
}

func decodeZstd(body io.Reader) (io.ReadCloser, error) {
	window := zstd.WithDecoderMaxWindow(uint64(limit.Frame.Bytes))

	// With more concurrency it would read the body on a goroutine of its own.
	decoder, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1), window)
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// readRequestText reads a request's body, up to the limit. With an error it returns what came, if that is of use.
func readRequestText(body io.Reader, header http.Header) (string, error) {
	content, err := limit.Frame.ReadAll(body)
	if _, isTooLarge := errors.AsType[*limit.Error](err); isTooLarge {
		return "", err
	}
	if header["Content-Encoding"] == nil {
		return frozen.String(content), err
	}
	if err != nil {
		return "", err
	}

	decoded, err := decodeContent(bytes.NewReader(content), header)
	if err != nil {
		return "", err
	}
	defer decoded.Close()

	return readRequestText(decoded, nil)
}

// readGRPCMessage reads one message, and no byte of the next.
func readGRPCMessage(body io.Reader, header http.Header) ([]byte, error) {
	prefix := make([]byte, transport.GRPCPrefixSize)
	if _, err := io.ReadFull(body, prefix); err != nil {
		return nil, err
	}

	size, isPlain := transport.GRPCSize(prefix)
	if err := limit.Frame.Check(size); err != nil {
		return nil, err
	}

	message := make([]byte, size)
	if _, err := io.ReadFull(body, message); err != nil || isPlain {
		return message, err
	}
	return transport.DecompressMessage(message, header.Get("Grpc-Encoding"))
}
