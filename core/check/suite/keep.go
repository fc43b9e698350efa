package suite

import (
	"fmt"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
)

// standIn takes the place of a kept value while a case is rehearsed. It is valid as a text and as a link.
const standIn = "urn:kept"

// keeper takes a value from a turn's result for the later turns. It has a pointer or a pattern.
type keeper struct {
	name    string
	pointer string
	phrase
}

// keep fails if the result has no such value. A kept value is the agent's text, so it is never expanded itself.
func (j *judge) keep(k keeper) variable.Variable {
	kept := variable.Variable{Name: k.name, Source: "an earlier turn"}
	key := jsondoc.Child("/keep", k.name)

	if k.pattern == nil {
		kept.Value = lastValueAt(j.output.data, k.pointer)
		kept.Text = kept.Value.Text()

		if kept.Value == nil {
			message := fmt.Sprintf("The result has nothing at %s to keep as {{%s}}", k.pointer, k.name)
			j.fail(key, ruleKeep.At(k.pointer, message), j.output.describeData())
		}
		return kept
	}

	match := k.pattern.FindStringSubmatch(j.output.text)
	if match == nil {
		message := fmt.Sprintf("The result's text has no match for `%s` to keep as {{%s}}", k.shown, k.name)
		j.fail(key, ruleKeep.At("", message), j.output.text)
		return kept
	}

	kept.Text = match[min(1, len(match)-1)]
	return kept
}
