package mcp

import (
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
)

// maxListed is how many tools a refusal names.
const maxListed = 50

// choose returns the tool that a task is for, or else why there is none.
func (c *catalog) choose(id, text string) (tool *card.Skill, refusal string) {
	tools := c.card.Skills
	named := func(id string) int { return slices.IndexFunc(tools, func(s card.Skill) bool { return s.ID == id }) }
	switch {
	case len(tools) == 0:
		return nil, "The MCP server has no tools at present."
	case id != "" && named(id) < 0:
		return nil, fmt.Sprintf("There is no tool %q. The tools are: %s.", human.Line(id, 200), listOf(tools))
	case id != "":
		return &tools[named(id)], ""
	case len(tools) == 1:
		return &tools[0], ""
	case named(strings.TrimSpace(text)) >= 0:
		return &tools[named(strings.TrimSpace(text))], ""
	}

	switch fits := fitting(tools, text); len(fits) {
	case 0:
		return nil, "No tool fits the message. Name one as skillId in its metadata: " + listOf(tools) + "."
	case 1:
		return &fits[0], ""
	default:
		return nil, "Several tools fit the message. Name one as skillId in its metadata: " + listOf(fits) + "."
	}
}

// fitting gives each tool a card of its own, since routing settles a tie within one card by chance,
// and the tools may be read_file and delete_file. Of several, those that the text names in full are preferred.
func fitting(tools []card.Skill, text string) (fits []card.Skill) {
	cards := make([]*card.Card, len(tools))
	for i := range tools {
		cards[i] = &card.Card{Skills: tools[i : i+1]}
	}

	var named []card.Skill
	said := wordsOf(text)
	for _, pick := range route.Picks(text, cards) {
		fits = append(fits, *pick.Skill)
		if !slices.ContainsFunc(pick.Skill.Tags, func(word string) bool { return !slices.Contains(said, word) }) {
			named = append(named, *pick.Skill)
		}
	}

	if len(named) > 0 {
		return named
	}

	return fits
}

func listOf(tools []card.Skill) string {
	var ids []string
	for _, tool := range tools[:min(len(tools), maxListed)] {
		ids = append(ids, tool.ID)
	}

	if len(tools) > maxListed {
		ids = append(ids, "and "+human.Number(len(tools)-maxListed)+" more")
	}
	return strings.Join(ids, ", ")
}
