package team

import (
	"strings"

	"a2adesk/assets"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// DemoPrefix starts the name of a built-in agent or team, as in demo:weather.
const DemoPrefix = "demo:"

// BuiltInNames lists the names of the built-in teams.
var BuiltInNames = []string{"trip", "ticket", "onboarding"}

// BuiltInYAML returns the file of a built-in team.
func BuiltInYAML(name string) ([]byte, error) {
	data, err := assets.Teams.ReadFile("teams/" + name + ".yaml")
	if err != nil {
		return nil, fault.New(fault.Usage, "There is no built-in team %q", name).
			WithHint("There is " + human.JoinOr(BuiltInNames) + ".")
	}
	return data, nil
}

// Load reads a team from a file, or the built-in one that demo:NAME names.
func Load(ref string) (Team, error) {
	name, isBuiltIn := strings.CutPrefix(ref, DemoPrefix)
	if !isBuiltIn {
		return ReadFile(ref)
	}

	data, err := BuiltInYAML(name)
	if err != nil {
		return Team{}, err
	}

	return Parse(data)
}
