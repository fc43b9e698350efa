package contract

import (
	"math"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
)

// maxValueProbes is how many calls may go into making the values of one cause smaller.
const maxValueProbes = 16

// shrinker moves a failing input towards a working one for as long as it still fails. The differences that are left
// are the cause.
type shrinker struct {
	*tester
	working row
	// smallest is the last input that was found to fail.
	smallest failure
	// ranOut is set if the budget did not allow an input that was wanted.
	ranOut bool
	// valueProbes counts the inputs that were tried to make a value smaller.
	valueProbes int
}

// probe reports whether a row is valid and has the symptom. It sends no input twice.
func (s *shrinker) probe(r row) (got response, fails bool) {
	if !s.model.isSound(r, nil) {
		return got, false
	}

	input := r.input()
	got, isKnown := s.responses[input.String()]
	if isKnown {
		return got, s.smallest.symptom.isIn(got)
	}

	if s.sender.room() == 0 {
		s.ranOut = true
		return got, false
	}

	timeout := s.sender.timeout()
	if s.smallest.symptom.kind == hung {
		timeout = s.sender.probeTimeout()
	}

	got = s.observeValid(input, s.sender.send(timeout, input)[0])
	return got, s.smallest.symptom.isIn(got)
}

// fails probes a row, and keeps it as the smallest if it has the symptom.
func (s *shrinker) fails(r row) bool {
	got, fails := s.probe(r)
	if fails {
		s.smallest.row = r
		s.smallest.got = got
	}

	return fails
}

func (s *shrinker) failsWith(changes []*choice) bool {
	return len(changes) > 0 && s.fails(s.working.with(changes...))
}

// findCause returns the fewest and plainest choices that make the working input fail.
func (s *shrinker) findCause() cause {
	changes := s.fewestChanges(s.smallest.row.changesFrom(s.working))

	found := make(cause, len(changes))
	for i := range changes {
		changes[i] = s.outermost(changes, i)
		found[i] = s.plainest(changes, i)
		changes[i] = found[i].choice
	}

	return found
}

// fewestChanges drops half of the changes at a time, then a quarter and so on, until not even one can go.
func (s *shrinker) fewestChanges(changes []*choice) []*choice {
	suspects := slices.DeleteFunc(slices.Clone(changes), s.hasWorked)
	if len(suspects) < len(changes) && s.failsWith(suspects) {
		changes = suspects
	}

	for size := (len(changes) + 1) / 2; ; size = (size + 1) / 2 {
		before := len(changes)
		for i := 0; i < len(changes); {
			rest := slices.Delete(slices.Clone(changes), i, min(i+size, len(changes)))
			if s.failsWith(rest) {
				changes = rest
			} else {
				i += size
			}
		}

		if size <= 1 && len(changes) == before {
			return changes
		}
	}
}

// hasWorked reports whether a choice was in an input that gave a result without the symptom.
func (s *shrinker) hasWorked(c *choice) bool {
	return slices.ContainsFunc(s.exchanges, func(e exchange) bool {
		return e.got.kind == completed && e.row.has(c) && !s.smallest.symptom.isIn(e.got)
	})
}

// outermost returns one of the changes, or else the list or object that it brings with it if that alone fails too.
func (s *shrinker) outermost(changes []*choice, index int) *choice {
	c := changes[index]
	for !s.working.uses(c.slot) {
		outer := s.smallest.row[c.slot.parent.index]
		if !s.failsWith(slices.Replace(slices.Clone(changes), index, index+1, outer)) {
			break
		}
		c = outer
	}

	return c
}

// plainest finds out whether one of the changes fails because of what is special about it, or whether a plainer
// value in its place fails too.
func (s *shrinker) plainest(changes []*choice, index int) term {
	c := changes[index]
	slot := c.slot
	failsInstead := func(other *choice) bool {
		return s.failsWith(slices.Replace(slices.Clone(changes), index, index+1, other))
	}

	isMissingFromWorking := s.working[slot.index].value.Kind() <= jsondoc.Null || !s.working.uses(slot)
	isText := c.value.Kind() == jsondoc.String
	asLong := slices.IndexFunc(slot.choices, func(other *choice) bool {
		return other.kind == extreme && other.value.Kind() == jsondoc.String && other.length() == c.length()
	})

	switch {
	case c.kind == listed:
		return term{choice: c}
	case isMissingFromWorking && failsInstead(slot.ordinary):
		return term{choice: slot.ordinary, breadth: anyValue}
	case isText && slot.otherText != nil && slot.otherText != slot.ordinary && failsInstead(slot.otherText):
		return term{choice: slot.otherText, breadth: anyOtherText}
	case isText && asLong >= 0 && failsInstead(slot.choices[asLong]):
		return term{choice: slot.choices[asLong], breadth: sameLength}
	default:
		return term{choice: c}
	}
}

// failsOnlyAtLimit reports whether the cause is a stated limit, and one step inside that limit works.
func (s *shrinker) failsOnlyAtLimit(found cause) bool {
	if len(found) != 1 || found[0].choice.inward == nil || s.smallest.symptom.kind == hung {
		return false
	}

	c := found[0].choice
	got, _ := s.probe(s.smallest.row.replacing(c.withValue(c.inward)))

	return got.kind == completed && !s.smallest.symptom.isIn(got)
}

// finish makes the failing input as small as it can, and returns the cause with the values that it ends up with.
func (s *shrinker) finish(found cause, rule finding.Rule) cause {
	var choices []*choice
	for _, t := range found {
		choices = append(choices, t.choice)
	}
	s.fails(s.model.minimal.with(choices...)) // The working input may have more than it needs.

	isWorthCalls := rule.Severity != finding.Info && s.smallest.symptom.kind != hung
	if !isWorthCalls || s.failsOnlyAtLimit(found) {
		return found
	}

	shown := slices.Clone(found)
	for i, t := range shown {
		if c := t.choice; (c.kind == extreme || c.kind == characters) && !c.slot.isSecret {
			s.shrinkValue(c)
			shown[i].choice = s.smallest.row[c.slot.index]
		}
	}

	return shown
}

func (s *shrinker) shrinkValue(c *choice) {
	failsAs := func(value *jsondoc.Value) bool {
		s.valueProbes++
		return s.valueProbes <= maxValueProbes && s.fails(s.smallest.row.replacing(c.withValue(value)))
	}

	switch c.value.Kind() {
	case jsondoc.String:
		shrinkText([]rune(c.value.Str()), failsAs)
	case jsondoc.Array:
		items := c.value.Items()
		bisect(0, len(items), func(length int) bool { return failsAs(jsondoc.NewArray(items[:length]...)) })
	case jsondoc.Number:
		if ordinary := c.slot.ordinary.value; ordinary.Kind() == jsondoc.Number {
			works := int(math.Round(floatOf(ordinary)))
			fails := int(math.Round(floatOf(c.value)))
			bisect(works, fails, func(number int) bool { return failsAs(jsondoc.NewInt(number)) })
		}
	default:
	}
}

// shrinkText cuts off the end and then the start, which leaves the character at fault or the length that is too much.
func shrinkText(text []rune, failsAs func(*jsondoc.Value) bool) {
	end := bisect(0, len(text), func(end int) bool { return failsAs(jsondoc.NewString(string(text[:end]))) })
	failsFrom := func(start int) bool { return failsAs(jsondoc.NewString(string(text[start:end]))) }

	if end > 1 && !failsFrom(end-1) && failsFrom(1) {
		bisect(end-1, 1, failsFrom)
	}
}

// bisect returns the failing number that is nearest to a working one, given one of each.
func bisect(works, fails int, isFailing func(int) bool) int {
	for max(works-fails, fails-works) > 1 {
		if middle := works + (fails-works)/2; isFailing(middle) {
			fails = middle
		} else {
			works = middle
		}
	}

	return fails
}

// failsAgain sends the smallest input once more, with the whole timeout. It is true if there is no call to spare.
func (s *shrinker) failsAgain() bool {
	if s.sender.room() == 0 {
		return true
	}

	input := s.smallest.row.input()
	got := s.observeValid(input, s.sender.send(s.sender.timeout(), input)[0])
	if s.smallest.symptom.isIn(got) {
		s.smallest.got = got
		return true
	}

	return !got.isConclusive()
}
