package mcp

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
)

// maxListed is how many tools or problems a rejection lists.
const maxListed = 50

// chooseTool returns the tool that a task is for, or else the reason why there is none.
func (c *catalog) chooseTool(skillID, text string) (tool *card.Skill, refusal string) {
	// A message that is meant for a tool that was left out must not go to another.
	tool, refusal = c.chooseAmong(slices.Concat(c.card.Skills, c.leftOut), skillID, text)
	if tool != nil && findTool(c.leftOut, tool.ID) != nil {
		return nil, tool.ID + " is left out, because " + leftOutReason + "."
	}
	return tool, refusal
}

func (c *catalog) chooseAmong(tools []card.Skill, skillID, text string) (tool *card.Skill, refusal string) {
	if named := findTool(tools, skillID); named != nil {
		return named, ""
	}
	if len(c.card.Skills) == 0 {
		return nil, strings.TrimSpace("The MCP server has no tools at present. " + c.notice)
	}

	offered := joinIDs(c.card.Skills)
	if skillID != "" {
		return nil, fmt.Sprintf("There is no tool %q. The tools are: %s.", human.Line(skillID, 200), offered)
	}

	if len(tools) == 1 {
		return &tools[0], ""
	}
	if named := findTool(tools, strings.TrimSpace(text)); named != nil {
		return named, ""
	}

	matches := matchTools(tools, text)
	switch len(matches) {
	case 0:
		return nil, "No tool fits the message. Name one as skillId in its metadata: " + offered + "."
	case 1:
		return &matches[0], ""
	default:
		return nil, "Several tools fit the message. Name one as skillId in its metadata: " + joinIDs(matches) + "."
	}
}

func findTool(tools []card.Skill, id string) *card.Skill {
	for i := range tools {
		if tools[i].ID == id {
			return &tools[i]
		}
	}
	return nil
}

// matchTools returns the tools that match a text. If the text has every word of some tools' names, it returns
// only those.
func matchTools(tools []card.Skill, text string) []card.Skill {
	// Each tool gets a card of its own, because routing breaks a tie within one card arbitrarily, and the tied
	// tools may be read_file and delete_file.
	cards := make([]*card.Card, len(tools))
	for i := range tools {
		cards[i] = &card.Card{Skills: tools[i : i+1]}
	}

	words := distinctWords(text)
	var matches, fullMatches []card.Skill
	for _, pick := range route.PickSkills(text, cards) {
		matches = append(matches, *pick.Skill)
		if containsAll(words, pick.Skill.Tags) {
			fullMatches = append(fullMatches, *pick.Skill)
		}
	}

	if len(fullMatches) > 0 {
		return fullMatches
	}
	return matches
}

func containsAll(words, wanted []string) bool {
	for _, word := range wanted {
		if !slices.Contains(words, word) {
			return false
		}
	}
	return true
}

// joinIDs lists the ids of the first maxListed tools.
func joinIDs(tools []card.Skill) string {
	var ids []string
	for i, tool := range tools {
		if i == maxListed {
			ids = append(ids, "and "+human.Number(len(tools)-maxListed)+" more")
			break
		}
		ids = append(ids, tool.ID)
	}
	return strings.Join(ids, ", ")
}
