package host

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// Locate returns the address of the agent at a path.
func (s *Server) Locate(path string) (string, error) {
	var paths []string
	for _, agent := range s.Agents {
		paths = append(paths, agent.Path)
		if agent.Path == path {
			return s.URL(agent), nil
		}
	}
	return "", fault.New(fault.CardNotFound, "There is no built-in agent %q", path).WithHint("There is " + human.Or(paths) + ".")
}
