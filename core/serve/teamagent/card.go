package teamagent

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
)

// memberAddresses returns the addresses of all the members, including those of nested teams.
func memberAddresses(roster team.Roster) []string {
	var addresses []string
	for _, s := range roster {
		if s.Card != nil {
			addresses = append(addresses, addressesOnCard(s.Card)...)
		} else if address, err := client.ParseURL(s.Agent); err == nil {
			addresses = append(addresses, address.String())
		}
	}

	// A query may hold a key, so it is left out.
	for i, address := range addresses {
		addresses[i], _, _ = strings.Cut(address, "?")
	}

	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// addressesOnCard returns the addresses of a card's interfaces and, if it is a team's card, of the agents under it.
func addressesOnCard(c *card.Card) []string {
	var addresses []string
	for _, i := range c.Interfaces {
		addresses = append(addresses, i.URL)
	}

	for _, extension := range c.Doc.At("/capabilities/extensions").Items() {
		if extension.Get("uri").Str() != ExtensionURI {
			continue
		}
		for _, address := range extension.At("/params/members").Items() {
			addresses = append(addresses, address.Str())
		}
	}

	return addresses
}

// buildCard returns the team's card, without its interfaces.
func buildCard(t team.Team, roster team.Roster) *jsondoc.Value {
	description := describeTeam(t, roster)

	return jsondoc.NewObject(
		textMember("name", t.Name),
		textMember("description", description),
		textMember("version", "1.0.0"),
		jsondoc.Pair("capabilities", buildCapabilities(roster)),
		listMember("defaultInputModes", "text/plain", "application/json"),
		listMember("defaultOutputModes", "text/markdown", "application/json"),
		jsondoc.Pair("skills", jsondoc.NewArray(buildSkill(t, roster, description))),
	)
}

func describeTeam(t team.Team, roster team.Roster) string {
	if t.Description != "" {
		return t.Description
	}

	var names []string
	for _, s := range roster {
		names = append(names, s.Name)
	}
	return "A team of " + strings.Join(names, ", ") + "."
}

func buildCapabilities(roster team.Roster) *jsondoc.Value {
	members := listMember("members", memberAddresses(roster)...)
	teamExtension := jsondoc.NewObject(
		textMember("uri", ExtensionURI),
		textMember("description", "Lists the agents under this team, so that a cycle can be refused."),
		jsondoc.Pair("params", jsondoc.NewObject(members)),
	)

	inputExtension := jsondoc.NewObject(
		textMember("uri", card.StructuredInput),
		textMember("description", "Passes on its members' questions."),
	)

	return jsondoc.NewObject(
		jsondoc.Pair("streaming", jsondoc.NewBool(true)),
		jsondoc.Pair("extensions", jsondoc.NewArray(teamExtension, inputExtension)),
	)
}

// buildSkill returns the team's one skill. It has the words of all the members' skills, so that a request
// that would pick any of those picks the team.
func buildSkill(t team.Team, roster team.Roster, teamDescription string) *jsondoc.Value {
	var tags []string
	var possibleSteps []team.Step
	descriptions := []string{teamDescription}
	examples := []string{t.Request}

	for _, s := range roster {
		tags = append(tags, s.Name)
		if s.Card == nil {
			continue
		}

		for _, skill := range s.Card.Skills {
			tags = append(tags, skill.Name)
			tags = append(tags, skill.Tags...)
			descriptions = append(descriptions, skill.Description)
			examples = append(examples, skill.Examples...)
			possibleSteps = append(possibleSteps, team.Step{Agent: s.Name, Skill: skill.ID})
		}
	}

	if len(t.Steps) > 0 {
		possibleSteps = t.Steps
	}

	return jsondoc.NewObject(
		textMember("id", "team"),
		textMember("name", t.Name),
		textMember("description", strings.TrimSpace(strings.Join(descriptions, " "))),
		listMember("tags", tags...),
		listMember("examples", examples...),
		jsondoc.Pair("inputSchema", team.InputForm(possibleSteps, roster)),
	)
}

func textMember(key, text string) jsondoc.Member {
	return jsondoc.Pair(key, jsondoc.NewString(text))
}

// listMember leaves out texts that are empty or repeated.
func listMember(key string, texts ...string) jsondoc.Member {
	var distinct []string
	seen := map[string]bool{}
	for _, text := range texts {
		if text != "" && !seen[text] {
			seen[text] = true
			distinct = append(distinct, text)
		}
	}

	return jsondoc.Pair(key, jsondoc.NewStrings(distinct...))
}
