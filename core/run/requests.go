package run

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// FirstMessage returns the message that started the run. If it has to be read from the record, the
// passwords in its data are left out. Any other mask stays, and request.Prepare refuses to send it.
func (r *Run) FirstMessage() (message *protocol.Message, lacksSecrets bool, err error) {
	if out, ok := r.OriginalMessage(); ok {
		return &out.Message, false, nil
	}

	return r.recordedMessage(0)
}

// MessageToResend is FirstMessage for any of the run's turns, which count from 0.
func (r *Run) MessageToResend(turn int) (message *protocol.Message, lacksSecrets bool, err error) {
	if turns := r.Turns(); turn > 0 && turn < len(turns) {
		return r.recordedMessage(turns[turn].Entry)
	}

	return r.FirstMessage()
}

func (r *Run) recordedMessage(index int) (message *protocol.Message, lacksSecrets bool, err error) {
	entry, err := r.readEntry(index)
	if err != nil {
		return nil, false, err
	}

	message = timeline.Decode(r.NewDecoder(), entry).Message
	if message == nil {
		return nil, false, fault.New(fault.Usage, "This run did not begin with a message")
	}

	for i, part := range message.Parts {
		if part.Kind == protocol.DataPart && secret.IsMasked(part.Content) {
			data, _ := jsondoc.Parse(part.Content)
			message.Parts[i].Content = data.Without(isMasked).String()
		}
	}

	return message, secret.IsMasked(entry.Raw), nil
}

// FirstFrame returns the request that started the run, as it was recorded.
func (r *Run) FirstFrame() (string, error) {
	entry, err := r.readEntry(0)
	return entry.Raw, err
}

func isMasked(_ string, value *jsondoc.Value) bool {
	return value.Str() == secret.Masked
}

// Messages returns the messages that were sent, as they were recorded, with their secrets masked.
func (r *Run) Messages() ([]*protocol.Message, error) {
	decoder := r.NewDecoder()

	var messages []*protocol.Message
	err := r.eachRequest(func(entry timeline.Entry) {
		message := timeline.Decode(decoder, entry).Message
		if message != nil && entry.Operation.SendsMessage() {
			messages = append(messages, message)
		}
	})

	// A message that was tried on a second interface, or in a second version, is still one message.
	isSame := func(a, b *protocol.Message) bool { return a.ID != "" && a.ID == b.ID }
	return slices.CompactFunc(messages, isSame), err
}

// eachRequest visits the requests that were sent. It skips polls, of which there may be any number.
func (r *Run) eachRequest(visit func(timeline.Entry)) error {
	reader := entryReader{run: r}
	for _, index := range r.requestIndexes() {
		entry, err := reader.read(index)
		if err != nil {
			return err
		}
		if entry.Kind == timeline.Sent {
			visit(entry)
		}
	}

	return nil
}

func (r *Run) requestIndexes() []int {
	r.mu.Lock()
	defer r.mu.Unlock()

	var indexes []int
	for i := range r.timeline.Exchanges {
		exchange := r.timeline.Exchange(i)
		isPoll := exchange.Title == protocol.GetTask.String()
		if exchange.Request >= 0 && !isPoll {
			indexes = append(indexes, exchange.Request)
		}
	}

	return slices.Compact(indexes)
}
