package replay

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

const (
	// maxDifferences is how many are counted of each recorded call, and maxDescribed how many are told of the nearest.
	maxDifferences = 50
	maxDescribed   = 3
	// maxQuoted is the length of the longest value that is quoted whole.
	maxQuoted = 120
)

// describeNearest names the recorded message that a call is most like, and says how they differ.
func describeNearest(candidates []*step, sent *content, agent *card.Card) string {
	var (
		nearest     *step
		differences []difference
		least       float64
	)

	for _, candidate := range candidates {
		found := compare(candidate.content, sent, maxDifferences)
		if distance := distanceOf(found); nearest == nil || distance < least {
			nearest = candidate
			differences = found
			least = distance
		}
	}

	if len(differences) == 0 {
		return "The record has no answer of this agent's to such a message"
	}

	// The reply is recorded in its turn, and a secret that is quoted in part would not be recognised there.
	shown := secret.Mask(nil).Value(sent.value)

	var described []string
	for _, d := range differences[:min(len(differences), maxDescribed)] {
		mayQuote := len(agent.PasswordFields) == 0 && jsondoc.Equal(shown.At(d.pointer), d.sent)
		described = append(described, d.describe(mayQuote))
	}
	if len(differences) > maxDescribed {
		described = append(described, "and there is more")
	}

	return fmt.Sprintf("The nearest recorded call is run %s: %s", nearest.task.run, strings.Join(described, "; "))
}

// distanceOf counts each difference, but one between similar texts for less.
func distanceOf(differences []difference) (distance float64) {
	for _, d := range differences {
		recorded := d.recorded.Str()
		sent := d.sent.Str()

		start := sharedStart(recorded, sent)
		end := sharedEnd(recorded[start:], sent[start:])
		distance += 1 - float64(start+end)/float64(max(len(recorded), len(sent))+1)

		if d.recorded == nil || d.sent == nil { // It may stand for many values.
			distance++
		}
	}

	return distance
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}

	return length
}

func sharedEnd(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[len(a)-1-length] == b[len(b)-1-length] {
		length++
	}

	return length
}

func (d difference) describe(mayQuoteSent bool) string {
	place := human.Line(d.pointer, 200)

	switch {
	case d.sent == nil:
		return fmt.Sprintf("it has %s at %s, and this call has nothing", quote(d.recorded), place)
	case d.recorded == nil:
		return fmt.Sprintf("it has nothing at %s, and this call has %s", place, d.describeSent(mayQuoteSent))
	case len(d.recorded.Str()) > maxQuoted && d.sent.Kind() == jsondoc.String:
		return d.describeLongText(place)
	default:
		const format = "it has %s at %s, and this call has %s"
		return fmt.Sprintf(format, quote(d.recorded), place, d.describeSent(mayQuoteSent))
	}
}

func (d difference) describeSent(mayQuote bool) string {
	if mayQuote && len(d.sent.String()) <= maxQuoted {
		return quote(d.sent)
	}
	if d.recorded == nil {
		return "a value"
	}

	return "another value"
}

func (d difference) describeLongText(place string) string {
	recorded := d.recorded.Str()

	start := sharedStart(recorded, d.sent.Str())
	for start > 0 && start < len(recorded) && !utf8.RuneStart(recorded[start]) {
		start--
	}

	position := utf8.RuneCountInString(recorded[:start]) + 1
	if start == len(recorded) {
		return fmt.Sprintf("its text at %s ends before character %d, and this call's goes on", place, position)
	}

	const format = "its text at %s differs from character %d, where it has “%s”"
	return fmt.Sprintf(format, place, position, human.Line(recorded[start:], maxQuoted))
}

func quote(value *jsondoc.Value) string {
	if value.Kind() == jsondoc.String {
		return "“" + human.Line(value.Str(), maxQuoted) + "”"
	}

	return human.Line(value.String(), maxQuoted)
}
