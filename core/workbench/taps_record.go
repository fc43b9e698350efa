package workbench

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
)

// maxTapNameLength bounds the name of a tap, and of each of its agents.
const maxTapNameLength = 200

// tapRecord is what is stored of a tap, besides its agents' cards.
type tapRecord struct {
	ID          string         `json:"id"`
	Name        string         `json:"name"`
	Agents      []tappedRecord `json:"agents"`
	Faults      []faults.Rule  `json:"faults,omitempty"`
	MockedTrace trace.ID       `json:"mockedTrace,omitempty"`
	// Resumes is set if a window is to start it.
	Resumes bool `json:"resumes,omitempty"`
	// IsCommand is set if a command made it, and may use it again.
	IsCommand   bool   `json:"command,omitempty"`
	DemoRequest string `json:"demoRequest,omitempty"`

	// The rest is for other processes to show. Process is the Taps.process of the one that wrote the record.
	Process     string       `json:"process"`
	IsRunning   bool         `json:"running,omitempty"`
	Calls       int          `json:"calls,omitempty"`
	Missed      int          `json:"missed,omitempty"`
	MissedFault *fault.Fault `json:"missedFault,omitempty"`
	Hits        []int        `json:"hits,omitempty"`
}

// tappedRecord is one agent of a tap.
type tappedRecord struct {
	Name string `json:"name"`
	// The first of IsDemoTeam, Demo, AgentID and Ref that applies leads to the agent.
	IsDemoTeam  bool       `json:"demoTeam,omitempty"`
	Demo        string     `json:"demo,omitempty"`
	AgentID     string     `json:"agentId,omitempty"`
	Ref         client.Ref `json:"ref,omitzero"`
	Environment string     `json:"environment,omitempty"`
	// Port is zero until the agent has had one.
	Port     int  `json:"port,omitempty"`
	IsMocked bool `json:"mocked,omitempty"`

	// The rest is as it was at the last start.
	Address     string        `json:"address,omitempty"`
	URL         string        `json:"url,omitempty"`
	CardChanges []string      `json:"cardChanges,omitempty"`
	Skills      []TappedSkill `json:"skills,omitempty"`
	IsCardOld   bool          `json:"cardOld,omitempty"`
	Fault       *fault.Fault  `json:"fault,omitempty"`
}

// newTapID returns an id that sorts after all earlier ones.
func newTapID() string { return uuid.Must(uuid.NewV7()).String() }

func tapCardKey(tapID, agentName string) string { return tapID + "/" + agentName }

func (a tappedRecord) state() TappedAgent {
	return TappedAgent{
		ID:          a.AgentID,
		Name:        a.Name,
		Address:     a.Address,
		URL:         a.URL,
		CardChanges: a.CardChanges,
		Skills:      a.Skills,
		IsMocked:    a.IsMocked,
		IsCardOld:   a.IsCardOld,
		Fault:       a.Fault,
	}
}

// isSameAgent reports whether two records lead to one agent.
func (a tappedRecord) isSameAgent(other tappedRecord) bool {
	switch {
	case a.Demo != "" || other.Demo != "":
		return a.Demo == other.Demo
	case a.AgentID != "" && other.AgentID != "":
		return a.AgentID == other.AgentID
	default:
		return a.Ref != client.Ref{} && a.Ref == other.Ref
	}
}

// agent returns the agent with a name, or nil.
func (r *tapRecord) agent(name string) *tappedRecord {
	index := slices.IndexFunc(r.Agents, func(a tappedRecord) bool { return a.Name == name })
	if index < 0 {
		return nil
	}

	return &r.Agents[index]
}

// add adds an agent under a name that no other has, and returns that name.
func (r *tapRecord) add(agent tappedRecord) string {
	wanted := cmp.Or(human.Line(agent.Name, maxTapNameLength), "Agent")
	agent.Name = tap.UnusedName(wanted, func(name string) bool { return r.agent(name) != nil })
	r.Agents = append(r.Agents, agent)

	return agent.Name
}

func (r *tapRecord) mockedNames() (names []string) {
	for _, agent := range r.Agents {
		if agent.IsMocked {
			names = append(names, agent.Name)
		}
	}

	return names
}

// outlines returns as much of the agents as faults are checked against.
func (r *tapRecord) outlines() []*relay.Agent {
	var agents []*relay.Agent
	for _, agent := range r.Agents {
		outline := new(card.Card)
		for _, skill := range agent.Skills {
			outline.Skills = append(outline.Skills, card.Skill{ID: skill.ID, Name: skill.Name})
		}

		agents = append(agents, &relay.Agent{Name: agent.Name, Found: client.Found{Card: outline}})
	}

	return agents
}

func (r *tapRecord) switchFaultsOff() {
	r.Faults = slices.Clone(r.Faults)
	for i := range r.Faults {
		r.Faults[i].IsOff = true
	}
}

// defaultTapName returns a name such as "Concierge's calls", which no other tap has.
func (t *Taps) defaultTapName(firstAgent string) string {
	entries := t.entries()

	return tap.UnusedName(firstAgent+"'s calls", func(name string) bool {
		return slices.ContainsFunc(entries, func(e tapEntry) bool { return e.Name == name })
	})
}
