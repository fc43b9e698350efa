// Package teamagent makes a team an A2A agent, which any client or another team can call.
package teamagent

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
)

// Extension marks a team's card, where it lists the addresses of all agents under the team. In a
// message's metadata it lists the teams that the message has come through.
const Extension = "urn:a2adesk:team:v1"

// under returns the address of each member, and of all that those which are teams have under them.
func under(roster team.Roster) (addresses []string) {
	for _, s := range roster {
		if address, err := client.ParseURL(s.Agent); err == nil && s.Card == nil {
			addresses = append(addresses, address.String())
		} else if s.Card != nil {
			for _, i := range s.Card.Interfaces {
				addresses = append(addresses, i.URL)
			}

			for _, extension := range s.Card.Doc.At("/capabilities/extensions").Items() {
				for _, address := range extension.At("/params/members").Items() {
					if extension.Get("uri").Str() == Extension {
						addresses = append(addresses, address.Str())
					}
				}
			}
		}
	}

	for i, address := range addresses { // A query may hold a key.
		addresses[i], _, _ = strings.Cut(address, "?")
	}

	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// cardOf gives the team one skill with all its members' words, so that whatever would pick one of them picks the team.
func cardOf(t team.Team, roster team.Roster) *jsondoc.Value {
	var names, tags, about []string
	var steps []team.Step
	examples := []string{t.Request}
	for _, s := range roster {
		names = append(names, s.Name)
		tags = append(tags, s.Name)
		for _, skill := range cmp.Or(s.Card, new(card.Card)).Skills {
			tags = slices.Concat(tags, []string{skill.Name}, skill.Tags)
			about = append(about, skill.Description)
			examples = append(examples, skill.Examples...)
			steps = append(steps, team.Step{Agent: s.Name, Skill: skill.ID})
		}
	}

	if len(t.Steps) > 0 {
		steps = t.Steps
	}

	text := func(key, value string) jsondoc.Member { return jsondoc.Pair(key, jsondoc.NewString(value)) }
	texts := func(key string, values ...string) jsondoc.Member {
		seen := map[string]bool{"": true}
		return jsondoc.Pair(key, jsondoc.NewStrings(slices.DeleteFunc(values, func(value string) bool {
			defer func() { seen[value] = true }()
			return seen[value]
		})...))
	}

	description := cmp.Or(t.Description, "A team of "+strings.Join(names, ", ")+".")
	return jsondoc.NewObject(
		text("name", t.Name), text("description", description), text("version", "1.0.0"),
		jsondoc.Pair("capabilities", jsondoc.NewObject(jsondoc.Pair("streaming", jsondoc.NewBool(true)), jsondoc.Pair("extensions", jsondoc.NewArray(
			jsondoc.NewObject(text("uri", Extension), text("description", "Lists the agents under this team, so that a cycle can be refused."),
				jsondoc.Pair("params", jsondoc.NewObject(texts("members", under(roster)...)))),
			jsondoc.NewObject(text("uri", card.StructuredInput), text("description", "Passes on its members' questions.")))))),
		texts("defaultInputModes", "text/plain", "application/json"), texts("defaultOutputModes", "text/markdown", "application/json"),
		jsondoc.Pair("skills", jsondoc.NewArray(jsondoc.NewObject(
			text("id", "team"), text("name", t.Name), text("description", strings.TrimSpace(description+" "+strings.Join(about, " "))),
			texts("tags", tags...), texts("examples", examples...), jsondoc.Pair("inputSchema", team.Form(steps, roster))))))
}
