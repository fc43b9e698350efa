package replay

import (
	"strconv"

	"a2adesk/core/base/jsondoc"
)

// withOwnIDs returns a recorded frame with the ids of this task, its context and its caller's messages.
// What the agent said stays as it was, even where it mentions an id.
func (t *task) withOwnIDs(frame string) string {
	parsed, err := jsondoc.Parse(frame)
	if err != nil {
		return frame
	}

	replacements := map[string]string{}
	t.findIDs("", parsed, replacements)

	return jsondoc.Splice(frame, replacements)
}

func (t *task) findIDs(pointer string, value *jsondoc.Value, replacements map[string]string) {
	for key, child := range value.Children {
		name := jsondoc.CamelCase(key)
		if t.holdsContent(name) {
			continue
		}

		if kind := child.Kind(); kind == jsondoc.Object || kind == jsondoc.Array {
			t.findIDs(jsondoc.Child(pointer, key), child, replacements)
		} else if id := t.ownID(name, child.Text()); id != "" && kind != jsondoc.Null {
			replacements[jsondoc.Child(pointer, key)] = encodeID(id, kind)
		}
	}
}

// encodeID writes an id as a number if the recorded one was.
func encodeID(id string, recorded jsondoc.Kind) string {
	if _, err := strconv.ParseUint(id, 10, 64); err == nil && recorded == jsondoc.Number {
		return id
	}

	return jsondoc.NewString(id).String()
}

func (t *task) holdsContent(key string) bool {
	if t.isSite {
		return key == "result" || key == "output" || key == "input"
	}

	return key == "parts" || key == "content" || key == "metadata" || key == "error"
}

// ownID returns what stands for the value of a recorded member, or "" if that is not one of the ids.
func (t *task) ownID(key, recorded string) string {
	switch key {
	case "id", "taskId":
		if recorded == t.step.task.taskID {
			return t.id
		}
	case "contextId", "sessionId":
		return t.contextID
	case "messageId":
		for i, s := range t.played() {
			if s.request != nil && s.request.ID == recorded {
				return t.messageIDs[i]
			}
		}
	}

	return ""
}
