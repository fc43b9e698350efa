package traffic

import "time"

// Received records frames that came together.
func (r *Recording) Received(frames ...string) {
	at := r.count(frames)

	r.keepReceived(func() []string {
		for range frames {
			r.heldSince = append(r.heldSince, at)
		}
		return r.stream.Feed(frames)
	})
}

// Sent records a frame that was sent on an open socket.
func (r *Recording) Sent(frame string) {
	at := r.count([]string{frame})
	if r.stream == nil {
		return
	}

	r.keepReceived(r.stream.Flush)
	r.keep([]Frame{{At: at, Sent: true, Data: r.log.Secrets.MaskSent(r.capture.Agent, frame)}})
}

// count adds frames to the exchange's totals, and returns their time.
func (r *Recording) count(frames []string) (at time.Duration) {
	r.log.update(func() {
		e := &r.record.Exchange
		at = time.Since(e.Started)
		if e.Frames == 0 && e.Timing.FirstByte == 0 {
			e.Timing.FirstByte = at
		}

		e.Frames += len(frames)
		for _, frame := range frames {
			e.Bytes += int64(len(frame))
			r.lastFrame = frame
		}
	})

	return at
}

// keepReceived keeps the masked frames that a call of the stream releases.
func (r *Recording) keepReceived(release func() []string) {
	if r.stream == nil {
		return
	}

	r.streamMu.Lock()
	defer r.streamMu.Unlock()

	var frames []Frame
	for i, masked := range release() {
		frames = append(frames, Frame{At: r.heldSince[i], Data: masked})
	}

	r.heldSince = r.heldSince[len(frames):]
	r.keep(frames)
}

// keep holds masked frames in memory, unless a run stores them, and prints them if that was asked for.
func (r *Recording) keep(frames []Frame) {
	if r.capture.Bodies == nil && len(frames) > 0 {
		r.log.update(func() {
			for _, frame := range frames {
				if r.bytes < maxRecordingBytes {
					r.frames = append(r.frames, frame)
					r.log.addBytes(r, len(frame.Data)+frameOverhead)
				}
			}
		})
	}

	if r.log.Print != nil {
		for _, frame := range frames {
			r.log.Print(frameText(frame))
		}
	}
}
