package wsframe

import (
	"bufio"
	"io"
	"slices"
	"sync"

	"a2adesk/core/base/limit"
)

const (
	bufferBytes = 32 << 10
	// keptBytes is how much is kept of a message that cannot be read, which is enough for its id.
	keptBytes = 1 << 10
)

// Message is one whole message.
type Message struct {
	// Text is only the start of the message if Err is set.
	Text string
	// Err says why it could not be read.
	Err error
	// IsHeld is set if none of it has been passed on.
	IsHeld bool

	raw          []byte
	opcode       Opcode
	isCompressed bool
}

// Handler is told what comes through a pipe, on the pipe's goroutine.
type Handler interface {
	// Holds reports whether the next message must be whole before any of it is passed on. One that is past the limit
	// is passed on in any case.
	Holds() bool
	// Message takes each message. For one that is held, it calls either Pass or Withhold.
	Message(Message)
	// Control takes each control frame, which has been passed on.
	Control(opcode Opcode, payload []byte)
	// Flushed is called before the pipe waits, when all that came before has been written.
	Flushed()
}

// Pipe passes on one direction of a WebSocket. Any goroutine may send messages of its own between the others.
type Pipe struct {
	in       *bufio.Reader
	isMasked bool
	inflater inflater
	// isRewriting is set once the other end has missed a compressed message. Later ones may refer to that, so they
	// are passed on without compression.
	isRewriting bool

	// message is the one that is being read, if isInMessage is set.
	message     Message
	payload     []byte
	isInMessage bool

	// messageMu is held for as long as a message is being written, and outMu for each use of out.
	messageMu sync.Mutex
	outMu     sync.Mutex
	out       *bufio.Writer
}

// NewPipe returns a pipe to one end of a socket. The messages that it writes itself are masked if that is the server.
func NewPipe(to io.Writer, isToServer bool) *Pipe {
	return &Pipe{out: bufio.NewWriterSize(to, bufferBytes), isMasked: isToServer}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// Run passes on all that comes, until reading or writing fails. It returns that error.
func (p *Pipe) Run(from io.Reader, handler Handler) error {
	flush := func() error {
		defer handler.Flushed()
		return p.Flush()
	}

	p.in = bufio.NewReaderSize(readerFunc(func(buffer []byte) (int, error) {
		if err := flush(); err != nil {
			return 0, err
		}
		return from.Read(buffer)
	}), bufferBytes)

	var err error
	for err == nil {
		err = p.passFrame(handler)
	}

	// What came of an unfinished frame is passed on too.
	p.release()
	rest, _ := p.in.Peek(p.in.Buffered())
	p.write(rest)
	p.endMessage()
	_ = flush() // The first error is the one to report.

	return err
}

func (p *Pipe) passFrame(handler Handler) error {
	h, err := peekHeader(p.in)
	if err != nil {
		return err
	}
	if h.opcode >= Close && h.payloadSize <= maxControlBytes {
		return p.passControl(h, handler)
	}

	if !p.isInMessage {
		p.beginMessage(h, handler.Holds() || p.isRewriting)
	}

	p.take(h.size)
	for offset := uint64(0); offset < h.payloadSize; {
		if _, err := p.in.Peek(1); err != nil {
			return err
		}

		piece := p.take(int(min(uint64(p.in.Buffered()), h.payloadSize-offset)))
		p.addPayload(piece, h.key, offset)
		offset += uint64(len(piece))
	}

	if h.isFinal {
		handler.Message(p.finishMessage())
	}
	return nil
}

// passControl lets a ping or a pong overtake the fragments that are being held.
func (p *Pipe) passControl(h header, handler Handler) error {
	frame, err := p.in.Peek(h.size + int(h.payloadSize))
	if err != nil {
		return err
	}

	if h.opcode == Close {
		p.release()
	}
	p.write(frame)

	payload := slices.Clone(frame[h.size:])
	mask(payload, h.key, 0)
	_, _ = p.in.Discard(len(frame)) // It is in the buffer.

	handler.Control(h.opcode, payload)
	return nil
}

func (p *Pipe) beginMessage(h header, holds bool) {
	p.message = Message{IsHeld: true, opcode: h.opcode, isCompressed: h.isCompressed}
	p.payload = p.payload[:0]
	p.isInMessage = true

	if !holds {
		p.release()
	}
}

// release passes on what has been held of the message that is being read, and so too the rest of it as it comes.
func (p *Pipe) release() {
	if p.isInMessage && p.message.IsHeld {
		p.messageMu.Lock()
		p.write(p.message.raw)
		p.message.raw = nil
		p.message.IsHeld = false
	}
}

// take holds or passes on some bytes that are in the buffer, and returns them.
func (p *Pipe) take(size int) []byte {
	piece, _ := p.in.Peek(size)
	_, _ = p.in.Discard(size)

	if !p.message.IsHeld {
		// The last byte stays in the buffer, so the handler has a message before the other end can answer it.
		p.write(piece[:size-1])
		p.write(piece[size-1:])
		return piece
	}

	p.message.raw = append(p.message.raw, piece...)
	if len(p.message.raw) > 2*limit.Frame.Bytes { // Empty fragments add nothing to the payload.
		p.release()
	}
	return piece
}

func (p *Pipe) addPayload(piece []byte, key [4]byte, offset uint64) {
	if p.message.Err != nil {
		return
	}

	p.payload = append(p.payload, piece...)
	mask(p.payload[len(p.payload)-len(piece):], key, offset)

	p.message.Err = limit.Frame.Check(len(p.payload))
	if p.message.Err != nil {
		p.release()
	}
}

func (p *Pipe) finishMessage() Message {
	message := p.message
	text := p.payload
	p.endMessage()

	switch {
	case !message.isCompressed:
	case message.Err == nil:
		text, message.Err = p.inflater.inflate(text)
	default:
		p.inflater.skip()
		text = nil
	}

	if message.Err != nil {
		text = text[:min(len(text), keptBytes)]
	}
	if cap(p.payload) > limit.KeptBuffer {
		p.payload = nil
	}

	message.Text = string(text)
	return message
}

func (p *Pipe) endMessage() {
	if p.isInMessage && !p.message.IsHeld {
		p.messageMu.Unlock()
	}

	p.isInMessage = false
	p.message = Message{}
}
