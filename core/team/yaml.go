package team

import (
	"errors"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
)

// Parse reads a team's YAML.
func Parse(data []byte) (Team, error) {
	var t Team
	if err := yamldoc.Read(data, &t); err != nil {
		return t, fault.New(fault.Usage, "The team cannot be read: %v", err).WithCause(err)
	}
	if index, flaw := checkMembers(t.Members); flaw != nil {
		line := yamldoc.LineOf(string(data), jsondoc.Item("/members", index))
		return t, flaw.WithCause(&yamldoc.Error{Line: line, Reason: flaw.Message})
	}

	t.Name = strings.TrimSpace(t.Name)
	if t.Name == "" && len(t.Members) == 0 {
		return t, fault.New(fault.Usage, "The team has no name and no members")
	}

	AssignStepIDs(t.Steps)
	return t, limit.CheckTeam(len(t.Members), len(t.Steps))
}

// checkMembers makes sure that each member has an agent, and that no two have the same name.
// It returns the index of the first that has a flaw.
func checkMembers(members []Member) (index int, flaw *fault.Fault) {
	names := nameSet{}
	for i, member := range members {
		if strings.TrimSpace(member.Agent) == "" {
			return i, fault.New(fault.Usage, "Member %d of the team has no agent", i+1).
				WithHint("Give a URL, a card file or demo:NAME.")
		}
		if names.has(member.Name) {
			return i, fault.New(fault.Usage, "Two members are named %s", member.Name)
		}

		if member.Name != "" {
			names.add(member.Name)
		}
	}

	return 0, nil
}

// ReadFile reads a team from a file. The paths of its members' card files are relative to that file.
func ReadFile(path string) (Team, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // The wrapper would repeat the path.
		}
		return Team{}, fault.New(fault.Usage, "Cannot read %s: %v", path, err)
	}

	return ParseFile(path, data)
}

// ParseFile is ReadFile for a file that has been read.
func ParseFile(path string, data []byte) (Team, error) {
	t, err := Parse(data)

	path, _ = filepath.Abs(path)
	for i := range t.Members {
		t.Members[i].Agent = resolveCardPath(filepath.Dir(path), t.Members[i].Agent)
		t.Members[i].File = path
	}

	if t.Name == "" {
		t.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}

	return t, err
}

// resolveCardPath makes a member's agent absolute if it is the relative path of a card file or a folder.
func resolveCardPath(folder, agent string) string {
	if filepath.IsAbs(agent) {
		return agent
	}

	// A name like example.com/card.json is a URL, unless there is such a file.
	isCardFile := strings.HasPrefix(agent, ".") && strings.EqualFold(filepath.Ext(agent), ".json")
	if isCardFile || client.IsPathIn(folder, agent) {
		return filepath.Join(folder, agent)
	}

	return agent
}

// UnmarshalYAML accepts a bare address as well as a mapping.
func (m *Member) UnmarshalYAML(decode func(any) error) error {
	if err := decode(&m.Agent); err == nil {
		return nil
	}

	type plainMember Member // It lacks this method, so decoding does not recurse.
	return decode((*plainMember)(m))
}

// JSONSchema implements yamldoc.Shaper.
func (Member) JSONSchema(mapping *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(mapping) }

// StepIDs is a list of steps' ids.
type StepIDs []string

// UnmarshalYAML accepts a list, or one text with commas or spaces between the ids.
func (ids *StepIDs) UnmarshalYAML(decode func(any) error) error {
	var text string
	if err := decode(&text); err != nil {
		return decode((*[]string)(ids))
	}

	*ids = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
	return nil
}

// JSONSchema implements yamldoc.Shaper.
func (StepIDs) JSONSchema(list *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(list) }

// MemberNames is a list of members' names.
type MemberNames []string

// UnmarshalYAML accepts a list, or one name.
func (names *MemberNames) UnmarshalYAML(decode func(any) error) error {
	var name string
	if err := decode(&name); err != nil {
		return decode((*[]string)(names))
	}

	if name != "" {
		*names = MemberNames{name}
	}
	return nil
}

// JSONSchema implements yamldoc.Shaper.
func (MemberNames) JSONSchema(list *jsondoc.Value) *jsondoc.Value { return yamldoc.OrText(list) }
