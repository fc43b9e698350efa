package team

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/yamldoc"
)

// Parse reads a team's YAML.
func Parse(data []byte) (Team, error) {
	var t Team
	if err := yamldoc.Read(data, &t); err != nil {
		return t, fault.New(fault.Usage, "The team cannot be read: %v", err)
	}

	named := map[string]bool{}
	for i, member := range t.Members {
		if strings.TrimSpace(member.Agent) == "" {
			return t, fault.New(fault.Usage, "Member %d of the team has no agent", i+1).WithHint("Give a URL, a card file or demo:NAME.")
		}
		if named[fold(member.Name)] {
			return t, fault.New(fault.Usage, "Two members are named %s", member.Name)
		}

		named[fold(member.Name)] = member.Name != ""
	}

	t.Name = strings.TrimSpace(t.Name)
	if t.Name == "" && len(t.Members) == 0 {
		return t, fault.New(fault.Usage, "The team has no name and no members")
	}

	NameSteps(t.Steps)
	return t, limit.CheckTeam(len(t.Members), len(t.Steps))
}

// ReadFile reads a team from a file. Its members' card files are found beside it.
func ReadFile(path string) (Team, error) {
	data, err := limit.YAML.ReadFile(path)
	if err != nil {
		return Team{}, fault.New(fault.Usage, "Cannot read %s: %v", path, cmp.Or(errors.Unwrap(err), err))
	}

	t, err := Parse(data)
	folder, _ := filepath.Abs(filepath.Dir(path))
	for i, member := range t.Members {
		if beside := filepath.Join(folder, member.Agent); !filepath.IsAbs(member.Agent) && strings.EqualFold(filepath.Ext(beside), ".json") {
			if _, missing := os.Stat(beside); missing == nil || strings.HasPrefix(member.Agent, ".") {
				t.Members[i].Agent = beside
			}
		}
	}

	t.Name = cmp.Or(t.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return t, err
}

// UnmarshalYAML also takes a bare address.
func (m *Member) UnmarshalYAML(decode func(any) error) error {
	type fields Member
	if decode(&m.Agent) == nil {
		return nil
	}
	return decode((*fields)(m))
}

// Names is a list of steps' ids.
type Names []string

// UnmarshalYAML also takes a single id.
func (n *Names) UnmarshalYAML(decode func(any) error) error {
	if one := ""; decode(&one) == nil {
		*n = SplitNames(one)
		return nil
	}
	return decode((*[]string)(n))
}

// SplitNames reads ids with commas or spaces between them.
func SplitNames(text string) Names {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
