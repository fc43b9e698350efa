package wsframe

// Pass passes on a message, if it is held. Only the pipe's goroutine may call it.
func (p *Pipe) Pass(message Message) {
	switch {
	case !message.IsHeld:
	case p.isRewriting && message.isCompressed && message.Err == nil:
		p.writeMessage(Encode(message.opcode, message.Text, p.isMasked))
	default:
		p.writeMessage(message.raw)
	}
}

// Withhold takes note that a message is not passed on now. Only the pipe's goroutine may call it.
func (p *Pipe) Withhold(message Message) {
	p.isRewriting = p.isRewriting || message.isCompressed
}

// PassLate passes on a message that was withheld, at once.
func (p *Pipe) PassLate(message Message) {
	if message.isCompressed {
		p.Send(message.opcode, message.Text)
		return
	}

	p.writeMessage(message.raw)
	_ = p.Flush() // The pipe's next flush reports it again.
}

// Send writes a message or a control frame at once.
func (p *Pipe) Send(opcode Opcode, payload string) {
	p.writeMessage(Encode(opcode, payload, p.isMasked))
	_ = p.Flush() // The pipe's next flush reports it again.
}

// Flush writes what is waiting. After one failure, it always fails.
func (p *Pipe) Flush() error {
	p.outMu.Lock()
	defer p.outMu.Unlock()

	return p.out.Flush()
}

func (p *Pipe) writeMessage(frames []byte) {
	p.messageMu.Lock()
	defer p.messageMu.Unlock()

	p.write(frames)
}

func (p *Pipe) write(raw []byte) {
	p.outMu.Lock()
	defer p.outMu.Unlock()

	_, _ = p.out.Write(raw) // The writer keeps its first error for Flush.
}
