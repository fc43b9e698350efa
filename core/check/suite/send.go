package suite

import (
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

// prepare makes the case's first message.
func (c *Case) prepare(to request.Recipient) (request.Prepared, error) {
	if c.Delivery != "" && !to.Offers(c.Delivery) {
		return request.Prepared{}, fault.New(fault.Usage, "The card does not offer the delivery %q", c.Delivery)
	}

	r, err := c.toRequest()
	if err != nil {
		return request.Prepared{}, err
	}

	r.Skill = c.Skill
	r.Delivery = c.Delivery

	return request.Prepare(to, r)
}

// sendAsAnswer sends the message as the answer to a run's question.
func (m Message) sendAsAnswer(waiting *run.Run) error {
	r, err := m.toRequest()
	if err != nil {
		return err
	}

	return request.Reply(waiting, r)
}

// toRequest turns validation off, since a case may be meant to break the schema.
func (m Message) toRequest() (request.Request, error) {
	parts, err := m.parts()
	r := request.Request{Parts: parts, SkipValidation: true}

	if m.Approve != nil {
		r.Decision = request.DecisionOf(bool(*m.Approve))
	}
	if m.Metadata.Len() > 0 {
		r.Metadata = m.Metadata.String()
	}
	if m.RequestMetadata.Value != nil { // An empty one keeps an answer from carrying the run's.
		r.RequestMetadata = m.RequestMetadata.String()
	}

	return r, err
}

func (m Message) parts() ([]protocol.Part, error) {
	if err := m.checkPartMetadata(); err != nil {
		return nil, err
	}

	var parts []protocol.Part
	if m.Text != "" {
		parts = append(parts, withMetadata(request.TextPart(m.Text), m.PartMetadata.Text))
	}
	if m.Data.Value != nil {
		parts = append(parts, withMetadata(request.DataPart(m.Data.Value), m.PartMetadata.Data))
	}

	for i, address := range m.URLs {
		part, err := request.LinkPart(address)
		if err != nil {
			return nil, err
		}

		if i < len(m.PartMetadata.URLs) {
			part = withMetadata(part, m.PartMetadata.URLs[i])
		}
		parts = append(parts, part)
	}

	return parts, nil
}

// checkPartMetadata refuses metadata for a part that the message does not have.
func (m Message) checkPartMetadata() error {
	switch {
	case m.PartMetadata.Text.Len() > 0 && m.Text == "":
		return errors.New("partMetadata has text, but the message has no text")
	case m.PartMetadata.Data.Len() > 0 && m.Data.Value == nil:
		return errors.New("partMetadata has data, but the message has no data")
	case len(m.PartMetadata.URLs) > len(m.URLs):
		return errors.New("partMetadata has more urls than the message has")
	default:
		return nil
	}
}

func withMetadata(part protocol.Part, metadata yamldoc.Data) protocol.Part {
	if metadata.Len() > 0 {
		part.Metadata = metadata.String()
	}

	return part
}
