package suite

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
)

// flaw is a mistake in a case.
type flaw struct {
	// cause is set for a mistake that is not in the case's own text, such as an unknown variable.
	cause error
	// pointer leads from the part that was validated to the mistake.
	pointer string
	reason  string
}

func flawAt(pointer, format string, args ...any) *flaw {
	return &flaw{pointer: pointer, reason: fmt.Sprintf(format, args...)}
}

// under returns the flaw as it is seen from further out. No flaw stays none.
func (f *flaw) under(pointer string) *flaw {
	if f == nil {
		return nil
	}

	return &flaw{pointer: pointer + f.pointer, reason: f.reason, cause: f.cause}
}

// flawOf returns nil for no error.
func flawOf(err error) *flaw {
	if err == nil {
		return nil
	}

	return &flaw{reason: fault.From(err).Message, cause: err}
}

func (f *flaw) asError() error {
	if f.cause != nil {
		return f.cause
	}

	return fault.New(fault.Usage, "%s", f.reason)
}

var allowedDeliveries = []run.Delivery{run.Stream, run.Instant, run.Async, run.Poll, run.Push}

// sharedKeys are those that a case with turns can have.
var sharedKeys = []string{
	"name", "description", "each", "repeat", "passRate", "turns",
	"skill", "delivery", "metadata", "requestMetadata", "extensions", "outputModes", "historyLength", "constraints",
}

func (c *Case) validate() *flaw {
	if found := c.validateRepeats(); found != nil {
		return found
	}
	if c.Turns == nil {
		return c.Turn.validate(true)
	}
	if len(c.Turns) == 0 {
		return flawAt("/turns", "it has no turns")
	}

	for _, key := range c.Value().Keys() {
		if !slices.Contains(sharedKeys, key) {
			return flawAt("/"+key, "%s belongs in one of its turns", key)
		}
	}
	if found := c.validateSettings(); found != nil {
		return found
	}

	for i, turn := range c.Turns {
		if found := turn.validate(i == 0 || bool(turn.NewContext)); found != nil {
			return found.under(jsondoc.Item("/turns", i))
		}
	}

	return nil
}

func (c *Case) validateRepeats() *flaw {
	_, isRate := c.PassRate.share()

	switch {
	case c.Repeat != nil && (*c.Repeat < 1 || *c.Repeat > limit.Repeats):
		return flawAt("/repeat", "repeat is a whole number from 1 to %d", limit.Repeats)
	case !isRate:
		return flawAt("/passRate", "passRate is above 0 and at most 1, like 0.9 or 90%%, not %s", c.PassRate)
	default:
		return nil
	}
}

func (t *Turn) validate(startsContext bool) *flaw {
	if t.Approve != nil && startsContext {
		return flawAt("/approve", "approve belongs in one of its answers")
	}
	if found := cmp.Or(t.Message.validate(), t.validateSettings()); found != nil {
		return found
	}

	for i, answer := range t.Answers {
		if found := answer.validate(); found != nil {
			return found.under(jsondoc.Item("/answers", i))
		}
	}

	return cmp.Or(t.Expect.validate().under("/expect"), validateKeep(t.Keep).under("/keep"))
}

func (t *Turn) validateSettings() *flaw {
	switch {
	case t.Delivery != "" && !slices.Contains(allowedDeliveries, t.Delivery):
		return flawAt("/delivery", "the delivery is stream, instant, async, poll or push, not %q", t.Delivery)
	case t.HistoryLength != nil && (*t.HistoryLength < 0 || *t.HistoryLength > math.MaxInt32):
		return flawAt("/historyLength", "historyLength is a whole number from 0 up")
	default:
		return nil
	}
}

func (m *Message) validate() *flaw {
	switch {
	case m.PartMetadata.Text.Len() > 0 && m.Text == "":
		return flawAt("/partMetadata/text", "partMetadata has text, but the message has no text")
	case m.PartMetadata.Data.Len() > 0 && m.Data.Value == nil:
		return flawAt("/partMetadata/data", "partMetadata has data, but the message has no data")
	case len(m.PartMetadata.URLs) > len(m.URLs):
		return flawAt("/partMetadata/urls", "partMetadata has more urls than the message has")
	case m.MediaType != "" && m.Data.Value == nil && m.Unfinished == nil:
		return flawAt("/mediaType", "mediaType is that of the data, and the message has none")
	case !m.HasParts() && m.Approve == nil && m.Unfinished == nil:
		return flawAt("", "a message has no text, data, urls, files or parts")
	case slices.Contains(m.Files, ""):
		return flawAt("/files", "a file has no path")
	}

	for i, address := range m.URLs {
		if _, err := request.LinkPart(address); err != nil {
			return flawAt(jsondoc.Item("/urls", i), "%v", err)
		}
	}

	for i, part := range m.Parts {
		if found := part.validate(); found != nil {
			return found.under(jsondoc.Item("/parts", i))
		}
	}

	return nil
}

func (p *Part) validate() *flaw {
	contents := 0
	for _, isSet := range []bool{p.Text != "", p.Data.Value != nil, p.URL != "", p.File != "", p.Unfinished != nil} {
		if isSet {
			contents++
		}
	}
	if contents != 1 {
		return flawAt("", "a part has exactly one of text, data, url and file")
	}

	if _, err := request.LinkPart(p.URL); err != nil && p.URL != "" {
		return flawAt("/url", "%v", err)
	}

	return nil
}
