package llm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
)

var objectStart = regexp.MustCompile(`\{\s*"`)

// maxObjects is how many JSON objects in a reply are searched for the steps.
const maxObjects = 20

// parseSteps reads the steps in a model's reply.
func parseSteps(reply string) ([]team.Step, error) {
	if _, afterThinking, found := strings.Cut(reply, "</think>"); found {
		reply = afterThinking
	}

	steps := findSteps(reply)
	if steps.Kind() != jsondoc.Array {
		return nil, fault.New(fault.BadReply, "The reply is not a JSON object with steps").
			WithDetails(human.Line(reply, 300))
	}

	stepsJSON := steps.Without(isNullStepField).Indented()
	parsed, err := team.Parse([]byte(`{"name": "plan", "steps": ` + stepsJSON + "}"))
	for i := range parsed.Steps {
		step := &parsed.Steps[i]
		step.Reason = "the model says: " + cmp.Or(step.Reason, "nothing")
	}

	return parsed.Steps, err
}

// findSteps returns the "steps" of the first object that has them, or nil. It skips the code fences and
// remarks that models put around their JSON.
func findSteps(reply string) *jsondoc.Value {
	for _, match := range objectStart.FindAllStringIndex(reply, maxObjects) {
		decoder := json.NewDecoder(strings.NewReader(reply[match[0]:]))

		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			continue
		}

		object, _ := jsondoc.Parse(string(raw))
		if steps := object.Get("steps"); steps != nil {
			return steps
		}
	}

	return nil
}

// isNullStepField matches a null at a pointer such as /0/when.
func isNullStepField(pointer string, value *jsondoc.Value) bool {
	return value.Kind() == jsondoc.Null && strings.Count(pointer, "/") == 2
}
