package route

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// stockSkill is a kind of skill that a framework generates. Its tags, and its name if that is fixed, say how the
// agent is built and not what it is for.
type stockSkill struct {
	// tags are all of its tags, joined by commas. A skill with one more was tagged by its author.
	tags string
	// name is empty if the author names the skill.
	name string
	// idSuffix follows the agent's name in the skill's id.
	idSuffix string
}

// anyAgentType stands for any of agentTypeTags in a stockSkill.
const anyAgentType = "TYPE"

var stockSkills = []stockSkill{
	// ADK
	{tags: "llm", name: "model"},
	{tags: "llm,tools"},
	{tags: "llm,code_execution"},
	{tags: "llm,planning", name: "planning", idSuffix: "-planner"},
	{tags: anyAgentType, name: "workflow"},
	{tags: anyAgentType, name: "custom"},
	{tags: anyAgentType + ",orchestration", name: "sub-agents", idSuffix: "-sub-agents"},
	// Mastra
	{tags: "tool"},
}

// agentTypeTags are ADK's tags for the agents that are not a model.
var agentTypeTags = wordSet("workflow sequential_workflow parallel_workflow loop_workflow graph_workflow custom_agent")

// stockPhrases are what frameworks write around, or in place of, an author's names and descriptions.
var stockPhrases = regexp.MustCompile(strings.Join([]string{
	// ADK
	`^An? (ADK|LLM-based|custom|(sequential|parallel|loop|graph-based) workflow) [Aa]gent$`,
	`^Can think about the tasks to do and make plans$`,
	`^Orchestrates:|No description|This workflow orchestrates the following nodes:`,
	`((First|Then|Finally), this|This) agent will|execute the|simultaneously\.$|in a loop \(max \w+ iterations\)\.$`,
	`^root_agent`,
	// fasta2a
	`^An AI agent exposed as an A2A agent\.$`,
}, "|"))

func withoutStockPhrases(text string) string { return stockPhrases.ReplaceAllString(text, " ") }

// withoutStockWords returns a skill with only the words that its author chose.
func withoutStockWords(skill *card.Skill) *card.Skill {
	stock, ok := findStockSkill(skill)
	if !ok {
		return skill
	}

	own := *skill
	own.Tags = nil
	own.ID = withoutStockPhrases(strings.TrimSuffix(skill.ID, stock.idSuffix))
	own.Description = withoutStockPhrases(skill.Description)
	if stock.name != "" {
		own.Name = own.ID
	}

	return &own
}

func findStockSkill(skill *card.Skill) (stockSkill, bool) {
	name := skill.Name
	tags := skill.Tags
	if len(tags) == 0 {
		return stockSkill{}, false
	}

	// ADK lists the skills of a sub-agent with that agent's name before their own, and in a first tag.
	if subAgent, ok := strings.CutPrefix(tags[0], "sub_agent:"); ok {
		name = strings.TrimPrefix(name, subAgent+": ")
		tags = tags[1:]
	}
	if len(tags) > 0 && agentTypeTags[tags[0]] {
		tags = append([]string{anyAgentType}, tags[1:]...)
	}

	joined := strings.Join(tags, ",")
	i := slices.IndexFunc(stockSkills, func(stock stockSkill) bool {
		return stock.tags == joined && (stock.name == "" || stock.name == name)
	})
	if i < 0 {
		return stockSkill{}, false
	}

	return stockSkills[i], true
}
