package suite

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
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
	r := request.Request{SkipValidation: true}
	if m.Text != "" {
		r.Parts = append(r.Parts, request.TextPart(m.Text))
	}
	if m.Data.Value != nil {
		r.Parts = append(r.Parts, request.DataPart(m.Data.Value))
	}

	for _, address := range m.URLs {
		part, err := request.LinkPart(address)
		if err != nil {
			return r, err
		}
		r.Parts = append(r.Parts, part)
	}

	if m.Metadata.Len() > 0 {
		r.Metadata = m.Metadata.String()
	}

	return r, nil
}
