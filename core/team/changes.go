package team

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
)

// digests stand for the values that a result rests on, by the names of their fields. They are made from masked
// copies, so they tell nothing of a secret. Once made, they are never changed.
type digests map[string]string

// takenPrefix marks the name of a field that is taken from another step.
const takenPrefix = "<"

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// digestInput returns the digests of all that a job would be sent now, besides its text.
func (j *job) digestInput(settled settledValues, view *View) digests {
	input := digests{}
	for _, m := range j.StoredValues.Members() {
		input[m.Key] = digestOf(m.Value.SortedString())
	}

	for field, name := range j.Shares {
		if value := settled[name]; value != nil {
			input[field] = digestOf(value.SortedString())
		}
	}

	for field, reference := range j.Take {
		from := view.step(reference.StepID())

		text := ""
		switch {
		case reference.pointer() == statePointer:
			text = string(from.State)
		case from.State == stateCompleted:
			if value := reference.findIn(from.maskedOutput()); value != nil {
				text = value.SortedString()
			}
		}

		if secret.IsMasked(text) && from.Run != nil { // Another run may have another secret.
			text += from.Run.ID.String()
		}
		if text != "" {
			input[takenPrefix+field] = digestOf(text)
		}
	}

	return input
}

// changedFields returns the fields whose values are not those that a result rests on. The result, which is read only
// if need be, may show that its member has a new value already.
func (j *job) changedFields(now, then digests, settled settledValues, result func() answer.Answer) []string {
	var changed []string
	var reported settledValues
	var fitting *jsondoc.Value

	for key, digest := range now {
		if then[key] == digest {
			continue
		}

		if value := settled[j.Shares[key]]; value != nil {
			if reported == nil {
				reported = j.reported(result())
			}
			if jsondoc.Equal(reported[j.Shares[key]], value) {
				continue
			}

			if fitting == nil {
				fitting = j.withSettled(nil, settled)
			}
			if fitting.Get(key) == nil {
				continue
			}
		}
		changed = append(changed, strings.TrimPrefix(key, takenPrefix))
	}

	for key := range then {
		if field, wasTaken := strings.CutPrefix(key, takenPrefix); wasTaken && now[key] == "" {
			changed = append(changed, field)
		}
	}

	slices.Sort(changed)
	return changed
}

// isSameResult reports whether two answers have the same data or, if they have none, the same parts.
// A member may well word it anew when it has nothing to change.
func isSameResult(a, b answer.Answer) bool {
	dataA, dataB := dataParts(a), dataParts(b)
	if dataA == nil && dataB == nil {
		return slices.EqualFunc(a.Parts(), b.Parts(), answer.SamePart)
	}

	return slices.EqualFunc(dataA, dataB, jsondoc.Equal)
}

func dataParts(output answer.Answer) []*jsondoc.Value {
	var values []*jsondoc.Value
	for _, part := range output.Parts() {
		if data := dataOf(part); data != nil {
			values = append(values, data)
		}
	}
	return values
}
