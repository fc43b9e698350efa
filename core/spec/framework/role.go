package framework

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/spec/protocol"
)

// Role is what a part is for.
type Role uint8

// The roles.
const (
	// Content is meant for the user. It is the role of any part that no framework has marked.
	Content Role = iota
	Thought
	ToolCall
	ToolResult
)

// RoleOf returns a part's role.
func RoleOf(part protocol.Part) Role {
	if part.Metadata == "" {
		return Content
	}

	role, _ := identify(part)
	return role
}

// WithRole returns the parts that have a role. That is the same slice if all of them do.
func WithRole(parts []protocol.Part, role Role) []protocol.Part {
	hasOtherRole := func(part protocol.Part) bool { return RoleOf(part) != role }
	if !slices.ContainsFunc(parts, hasOtherRole) {
		return parts
	}

	return slices.DeleteFunc(slices.Clone(parts), hasOtherRole)
}

// identify returns a part's role, and the convention that gives it that. Content has none.
func identify(part protocol.Part) (Role, *convention) {
	for i := range conventions {
		c := &conventions[i]

		switch {
		case part.Kind == protocol.TextPart && hasMark(part.Metadata, c.thought...):
			return Thought, c
		case part.Kind == protocol.DataPart && hasMark(part.Metadata, c.toolCall...):
			return ToolCall, c
		case part.Kind == protocol.DataPart && hasMark(part.Metadata, c.toolResult...):
			return ToolResult, c
		}
	}

	return Content, nil
}

// hasMark reports whether a metadata object has any of some marks.
func hasMark(metadata string, marks ...mark) bool {
	for _, m := range marks {
		if m.key != "" && member(metadata, m.key).Raw == m.value {
			return true
		}
	}

	return false
}

// member finds a member of a metadata object without building a tree.
func member(metadata, key string) gjson.Result {
	if key == "" || !strings.Contains(metadata, key) {
		return gjson.Result{}
	}

	return gjson.Get(metadata, gjson.Escape(key))
}
