package wsframe

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"strings"

	"a2adesk/core/base/limit"
)

const (
	windowBytes = 32 << 10
	// messageEnd is what the sender took off a message (RFC 7692), and then a last, empty block.
	messageEnd = "\x00\x00\xff\xff\x01\x00\x00\xff\xff"
)

var errWindowLost = errors.New("it is compressed with the help of an earlier message, which could not be read")

// inflater undoes permessage-deflate in one direction.
type inflater struct {
	reader io.ReadCloser
	// window is the end of the earlier messages, which a later one may refer to. It starts afresh after a message
	// that is not read, so a reference to that one fails rather than gives other text.
	window    []byte
	isPartial bool
}

func (f *inflater) inflate(payload []byte) ([]byte, error) {
	compressed := io.MultiReader(bytes.NewReader(payload), strings.NewReader(messageEnd))
	if f.reader == nil {
		f.reader = flate.NewReader(compressed)
	}
	_ = f.reader.(flate.Resetter).Reset(compressed, f.window) // It never fails.

	message, err := limit.Frame.ReadAll(f.reader)
	if _, isCorrupt := errors.AsType[flate.CorruptInputError](err); isCorrupt && f.isPartial {
		err = errWindowLost
	}
	if err != nil {
		f.skip()
		return message, err
	}

	f.window = append(f.window, message[max(0, len(message)-windowBytes):]...)
	f.window = f.window[max(0, len(f.window)-windowBytes):]

	return message, nil
}

// skip takes note of a message that is not read.
func (f *inflater) skip() {
	f.window = nil
	f.isPartial = true
}
