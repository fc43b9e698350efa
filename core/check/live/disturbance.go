package live

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// These keys stand in a result's values for how the task ended, and for all that is not data.
const (
	outcomeKey = "outcome"
	textKey    = "text"
)

// outcomeOf counts a message as completed, and an internal error as failed.
func outcomeOf(resp *response) protocol.State {
	switch {
	case resp.isServerError():
		return protocol.Failed
	case resp.firstEvent().Kind == protocol.MessageEvent:
		return protocol.Completed
	default:
		return resp.state()
	}
}

// resultValues returns a response's outcome, and each value of its result: data by its pointer, and all else as text.
func resultValues(resp *response) map[string]string {
	values := map[string]string{outcomeKey: string(outcomeOf(resp))}

	var parts []protocol.Part
	artifacts := collectArtifacts(resp.sightings())
	for _, id := range artifacts.ids {
		parts = append(parts, artifacts.parts[id]...)
	}
	if message := resp.firstEvent().Message; message != nil {
		parts = append(parts, message.Parts...)
	}

	var text strings.Builder
	for _, part := range parts {
		if data, err := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart && err == nil {
			for _, leaf := range leavesOf(data) {
				values["value at "+leaf.pointer] = leaf.String()
			}
		} else {
			text.WriteString(part.Content)
		}
	}
	values[textKey] = text.String()

	return values
}

// disturbance is a value that a task had beside others, and never has alone.
type disturbance struct {
	key   string
	round int
	resp  *response
	// isOthers is set if the value is the one that another input gives.
	isOthers bool
}

// isConfirmed reports whether the same value was disturbed in enough rounds. Chance explains a value that is nobody's
// more easily than it does another input's value or a failure.
func (d disturbance) isConfirmed(all []disturbance) bool {
	rounds := map[int]bool{}
	for _, other := range all {
		if other.key == d.key {
			rounds[other.round] = true
		}
	}

	if d.isOthers || d.key == outcomeKey {
		return len(rounds) >= 2
	}
	return len(rounds) >= 3
}

// findDisturbances considers only values that are the same each time that an input is sent alone. One is disturbed
// if its task failed, if it has the value of another input, or if it follows from the input and yet came out otherwise.
func findDisturbances(together, alone []round) []disturbance {
	steady := steadyValues(alone)

	var found []disturbance
	for number, sent := range together {
		for i, resp := range sent {
			got := resultValues(resp)
			if want := steady[outcomeKey]; want == nil || want[i] != string(protocol.Completed) {
				continue
			}

			if outcomeOf(resp) == protocol.Failed {
				found = append(found, disturbance{key: outcomeKey, round: number, resp: resp})
			}
			if outcomeOf(resp) != protocol.Completed {
				continue
			}

			for _, key := range slices.Sorted(maps.Keys(steady)) {
				want := steady[key]
				if got[key] == want[i] {
					continue
				}

				// A streamed text may be worded differently from a whole one.
				followsFromInput := key != textKey && got[key] != "" && areDistinct(want)
				if isOthers := slices.Contains(want, got[key]); isOthers || followsFromInput {
					found = append(found, disturbance{key: key, round: number, resp: resp, isOthers: isOthers})
				}
			}
		}
	}

	return found
}

func areDistinct(values []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values)
}

// steadyValues returns each input's value under the keys that had the same values in all the rounds.
func steadyValues(rounds []round) map[string][]string {
	columns := func(sent round) map[string][]string {
		byKey := map[string][]string{}
		for i, resp := range sent {
			for key, value := range resultValues(resp) {
				if byKey[key] == nil {
					byKey[key] = make([]string, len(sent))
				}
				byKey[key][i] = value
			}
		}
		return byKey
	}

	steady := columns(rounds[0])
	for _, sent := range rounds[1:] {
		later := columns(sent)
		maps.DeleteFunc(steady, func(key string, values []string) bool { return !slices.Equal(values, later[key]) })
	}

	return steady
}
