package route

import (
	"strings"
	"testing"

	"a2adesk/core/spec/card"
)

func skill(id, name, tags, description string) card.Skill {
	return card.Skill{ID: id, Name: name, Tags: strings.Fields(tags), Description: description}
}

// generatedCards are worded as ADK, Mastra and fasta2a word theirs.
var generatedCards = []*card.Card{
	{Name: "weather_agent", Description: "Tells the weather.", Skills: []card.Skill{
		skill("weather_agent", "model", "llm", "Tells the weather."),
		skill("weather_agent-get_forecast", "get_forecast", "llm tools", "Gives the forecast for a city."),
		skill("weather_agent-planner", "planning", "llm planning", "Can think about the tasks to do and make plans"),
	}},
	{Name: "root_agent", Description: "An ADK Agent", Skills: []card.Skill{
		skill("root_agent", "workflow", "loop_workflow", "This agent will execute the billing agent in a loop (max 3 iterations)."),
		skill("root_agent-sub-agents", "sub-agents", "loop_workflow orchestration", "Orchestrates: billing: No description"),
		skill("billing_billing", "billing: model", "sub_agent:billing llm", "An LLM-based agent"),
		skill("audit_audit", "audit: custom", "sub_agent:audit custom_agent", "A custom agent"),
	}},
	{Name: "tides", Description: "An ADK Agent", Skills: []card.Skill{
		skill("tides", "model", "llm", "An LLM-based agent"),
		skill("tides-moon_phase", "moon_phase", "llm tools", "Tool: moon_phase"),
	}},
	{Name: "recipes", Skills: []card.Skill{skill("bake", "bake", "tool", "Bakes bread.")}},
	{Name: "Poet", Description: "An AI agent exposed as an A2A agent."},
	{Name: "Cars", Skills: []card.Skill{skill("rent", "Rent a car", "cars", "Finds a car.")}},
}

func pickedAgents(request string, cards []*card.Card) string {
	var picked []string
	for _, pick := range PickSkills(request, cards) {
		picked = append(picked, cards[pick.Member].Name)
	}
	return strings.Join(picked, ", ")
}

func TestAFrameworksStockWordsDoNotRoute(t *testing.T) {
	stockWords := []string{
		"model", "LLM", "tools", "planner", "workflow", "loop", "sub", "orchestration", "custom", "root", "ADK", "AI",
		"description", "iterations",
	}
	for _, word := range stockWords {
		if got := pickedAgents("Rent a car, any "+word, generatedCards); got != "Cars" {
			t.Errorf("%q picks %q", word, got)
		}
	}

	for request, want := range map[string]string{
		"The weather in Oslo": "weather_agent",
		"A forecast, please":  "weather_agent",
		"Ask billing":         "root_agent",
		"When is high tide?":  "tides",
		"Bake a loaf":         "recipes",
	} {
		if got := pickedAgents(request, generatedCards); got != want {
			t.Errorf("%q picks %q, not %q", request, got, want)
		}
	}

	if found := FindOverlaps(generatedCards); len(found) > 0 {
		t.Errorf("they overlap in %v", found[0].Words)
	}
}

func TestAnAgentAboutModelsIsFoundByThatWord(t *testing.T) {
	for _, c := range []struct {
		request string
		skill   card.Skill
	}{
		{"Which model?", skill("model_picker", "model", "llm", "An LLM-based agent")},
		{"Which model?", skill("advisor", "model", "llm", "Compares language models.")},
		{"Which model?", skill("hub-list_models", "list_models", "llm tools", "")},
		{"Which model?", skill("a", "model", "clay sculpture", "")},
		{"Which LLM?", skill("a", "Benchmarks", "llm", "")},
		{"Which LLM?", skill("a", "model", "llm benchmarks", "")},
		{"Tools", skill("a", "Tools", "tools hardware", "")},
		{"Tools", skill("tools", "model", "llm", "Lends tools.")},
		{"A workflow", skill("a", "Approvals", "workflow", "")},
	} {
		cards := append([]*card.Card{{Name: "Expert", Skills: []card.Skill{c.skill}}}, generatedCards...)
		if got := pickedAgents(c.request, cards); got != "Expert" {
			t.Errorf("with %+v, %q picks %q", c.skill, c.request, got)
		}
	}
}
