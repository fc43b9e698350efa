package check

import "cmp"

// Identity says which agent a report is about, in terms that hold when its address changes.
type Identity struct {
	// Alias is the agent's name in the workspace, if it has one.
	Alias string
	// File is set for a card in a file. It has slashes, and is relative to the workspace or else to the repository.
	File string
	// Anchor is the card's file, or else the agent's entry in a2adesk.yaml. It is zero if there is neither.
	Anchor Anchor
}

// Anchor is a place to which a code review can attach a finding.
type Anchor struct {
	// File has slashes, and is relative to the repository if it is in one.
	File string
	// Line is 0 for the file as a whole.
	Line int
}

// Key names the report's agent in a baseline and in JUnit. It has no host or port, if the card could be read.
func (r *Report) Key() string {
	if r.File == "" && r.Alias != "" {
		return "@" + r.Alias
	}

	return cmp.Or(r.File, r.Name, r.Source)
}
