package team

import (
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/schema"
)

// Schema describes the keys of a team's YAML, for the window's editor to suggest.
var Schema = sync.OnceValue(func() *schema.Schema {
	loaded, _ := schema.Load(describeKeys()) // A generated schema always loads.
	return loaded
})

// PublishedSchema returns the JSON Schema with which any editor can validate a team's file.
func PublishedSchema() *jsondoc.Value { return yamldoc.Publish("An A2A Desk team", describeKeys()) }

func describeKeys() *jsondoc.Value {
	meanings := yamldoc.Meanings{
		"/name":       "The team's name. The default is the file's.",
		"description": "What the team is for.",
		"request":     "What the team is asked, unless the user types another request.",
		"members":     "The team's agents, each as an address or as a name and an agent.",
		"fallback":    "The names of the members that take a first request which matches no card.",
		"finally":     "The name of a member that runs last, and takes the fields of its input from the others' results.",
		"steps":       "The plan for every request. Without steps, each plan comes from the members' cards.",

		"members/name":  "How steps refer to the member. The default is the name on its card.",
		"members/agent": "@NAME, a host, a URL, demo:NAME, or the path of a card file.",

		"id":          "How other steps refer to this one.",
		"steps/agent": "The name of the member that is sent the message.",
		"skill":       "The id of one of the member's skills.",
		"ask":         "A question for the user, in a step that has no agent.",
		"reason":      "Why the step is in the plan.",
		"text":        "What is sent in place of the request's text.",
		"input":       "Fields that are added to the team's input.",
		"after":       "The ids of the steps that must end first.",
		"optional":    "The ids of steps that must end first, but that this one can do without if they give no result.",
		"take":        "Fills each field from an earlier result, as in city: flights/arrival/city.",
		"when":        "Runs the step only if this holds, as in runbook/solved == false.",
		"delivery":    "How the answer arrives.",
		"deadline":    "How long the step may run before it is cancelled, such as 30s or 2 days.",
		"late":        "How long after its start the agent is sent the follow-up.",
		"followUp":    "The text to send when the step is late.",
	}

	return meanings.Describe(yamldoc.SchemaOf[Team](yamldoc.Choices{"delivery": yamldoc.Texts(Deliveries)}))
}
