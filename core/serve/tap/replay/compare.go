package replay

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// nowWindow is how near to its message's own time a time must be, to be taken for a timestamp. Any other, such as a
// flight's, is content.
const nowWindow = 5 * time.Minute

var timePattern = regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?`)

// difference is one place at which a call is not the recorded one. Either value may be absent.
type difference struct {
	pointer  string
	recorded *jsondoc.Value
	sent     *jsondoc.Value
}

// comparison finds how a call's content differs from a recorded one.
type comparison struct {
	recordedAt time.Time
	sentAt     time.Time
	// limit is the number of differences after which it stops.
	limit       int
	differences []difference
}

func compare(recorded, sent *content, limit int) []difference {
	c := comparison{recordedAt: recorded.sentAt, sentAt: sent.sentAt, limit: limit}
	c.compareValues("", recorded.value, sent.value)

	return c.differences
}

func (c *content) matches(sent *content) bool { return c.key == sent.key || compare(c, sent, 1) == nil }

func (c *comparison) compareValues(pointer string, recorded, sent *jsondoc.Value) {
	if len(c.differences) >= c.limit {
		return
	}

	kind := recorded.Kind()
	switch {
	case kind == jsondoc.Object && sent.Kind() == kind:
		c.compareObjects(pointer, recorded.Tree(), sent.Tree())

	case kind == jsondoc.Array && sent.Kind() == kind:
		recorded = recorded.Tree()
		sent = sent.Tree()
		for i := range max(recorded.Len(), sent.Len()) {
			c.compareValues(jsondoc.Item(pointer, i), recorded.Item(i), sent.Item(i))
		}

	case !c.areAlike(recorded, sent):
		c.differences = append(c.differences, difference{pointer: pointer, recorded: recorded, sent: sent})
	}
}

func (c *comparison) compareObjects(pointer string, recorded, sent *jsondoc.Value) {
	for key, value := range recorded.EachDistinctMember {
		c.compareValues(jsondoc.Child(pointer, key), value, sent.Get(key))
	}

	for key, value := range sent.EachDistinctMember {
		if recorded.Get(key) == nil {
			c.compareValues(jsondoc.Child(pointer, key), nil, value)
		}
	}
}

func (c *comparison) areAlike(recorded, sent *jsondoc.Value) bool {
	switch {
	case recorded == nil || sent == nil:
		return false
	case recorded.Str() == secret.Masked || jsondoc.Equal(recorded, sent):
		return true
	case recorded.Kind() != sent.Kind():
		return false
	case recorded.Kind() == jsondoc.Number:
		return isUnixTimeNear(recorded, c.recordedAt) && isUnixTimeNear(sent, c.sentAt)
	case recorded.Kind() == jsondoc.String:
		return fitsMasked(recorded.Str(), sent.Str()) ||
			fitsMasked(withoutNow(recorded.Str(), c.recordedAt), withoutNow(sent.Str(), c.sentAt))
	default:
		return false
	}
}

// fitsMasked reports whether a text is a masked one, with something in place of each mask.
func fitsMasked(masked, text string) bool {
	first, rest, hasMask := strings.Cut(masked, secret.Masked)
	if !hasMask {
		return masked == text
	}

	text, fits := strings.CutPrefix(text, first)
	pieces := strings.Split(rest, secret.Masked)

	for _, piece := range pieces[:len(pieces)-1] {
		if !fits || text == "" {
			return false
		}
		_, text, fits = strings.Cut(text[1:], piece)
	}

	return fits && text != "" && strings.HasSuffix(text[1:], pieces[len(pieces)-1])
}

func isNear(moment, now time.Time) bool { return moment.Sub(now).Abs() <= nowWindow }

// isUnixTimeNear reports whether a number is about a time, in seconds or milliseconds since 1970.
func isUnixTimeNear(number *jsondoc.Value, now time.Time) bool {
	value, _ := strconv.ParseFloat(number.String(), 64) // One that is out of range is no time.
	return isNear(time.Unix(int64(value), 0), now) || isNear(time.UnixMilli(int64(value)), now)
}

// withoutNow replaces the timestamps in a text. One without a zone may be in UTC or in local time.
func withoutNow(text string, now time.Time) string {
	if !strings.Contains(text, ":") {
		return text
	}

	return timePattern.ReplaceAllStringFunc(text, func(found string) string {
		spelled := strings.Replace(found, " ", "T", 1)

		// Those that fail give the zero time.
		zoned, _ := time.Parse(time.RFC3339, spelled)
		universal, _ := time.Parse(time.RFC3339, spelled+"Z")
		local, _ := time.ParseInLocation("2006-01-02T15:04:05", spelled, time.Local)

		if isNear(zoned, now) || isNear(universal, now) || isNear(local, now) {
			return "<now>"
		}
		return found
	})
}
