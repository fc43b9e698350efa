// Package card reads an agent card of any version, however far it strays, into one model with
// findings. It does no I/O.
package card

import (
	"cmp"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Card is what an agent says about itself.
type Card struct {
	// Doc is the whole document as it was served.
	Doc *jsondoc.Value

	Name, Description, Version string
	Provider, ProviderURL      string
	DocumentationURL           string
	Interfaces                 []Interface
	Streaming, Push, Extended  bool
	Extensions                 []Extension
	Schemes                    []Scheme
	// Requirements are the alternative ways to sign in.
	Requirements            []Requirement
	InputModes, OutputModes []string
	Skills                  []Skill
	// Passwords names the fields that its schemas mark as that.
	Passwords []string
	// Home is its source's.
	Home string
	// Public is the card that anyone gets, if this is the extended one.
	Public *Card

	// text is what Doc was parsed from.
	text   string
	trials func() []finding.Trial
	reader *reader
}

// Binding is a way to carry the protocol.
type Binding string

// The bindings that cards name.
const (
	JSONRPC   Binding = "JSONRPC"
	REST      Binding = "HTTP+JSON"
	GRPC      Binding = "GRPC"
	WebSocket Binding = "WEBSOCKET"
	Site      Binding = "SITE"
)

// Title is the binding's everyday name.
func (b Binding) Title() string {
	titles := map[Binding]string{JSONRPC: "JSON-RPC", REST: "REST", GRPC: "gRPC", WebSocket: "WebSocket", Site: "Site"}
	return cmp.Or(titles[b], string(b))
}

// Interface is one address at which the agent answers.
type Interface struct {
	URL     string  `json:"url"`
	Binding Binding `json:"binding"`
	// Version is the protocol's major and minor version, or "site".
	Version string `json:"version"`
	Tenant  string `json:"tenant,omitempty"`
}

// Dialect returns the frames that the interface speaks.
func (i Interface) Dialect() protocol.Version { return protocol.DialectOf(i.Version) }

// Title names the interface, such as "JSON-RPC · 1.0".
func (i Interface) Title() string {
	if i.Binding == Site {
		return "Site agent"
	}
	return i.Binding.Title() + " · " + i.Version
}

// Extension is a protocol extension that the agent declares.
type Extension struct {
	URI      string
	Required bool

	entry place
}

// Skill is one thing that the agent can do.
type Skill struct {
	ID, Name, Description   string
	Tags, Examples          []string
	InputModes, OutputModes []string
	// Input and Output are nil if the skill has no schema.
	Input, Output *Contract
	// OtherInputs and OtherOutputs are the schemas of the skill's other media types.
	OtherInputs, OtherOutputs []*Contract
	// Requirements are the ways to sign in for this skill, if it has its own.
	Requirements []Requirement
	// Pointer is where the card has it.
	Pointer string
}

// InputOf returns the schema for data of a media type, which is the main one unless another has that type.
func (s *Skill) InputOf(mediaType string) *Contract {
	if i := slices.IndexFunc(s.OtherInputs, func(c *Contract) bool { return SameMode(c.MediaType, mediaType) }); i >= 0 {
		return s.OtherInputs[i]
	}
	return s.Input
}

// Skill finds a skill by its id, or else by its name.
func (c *Card) Skill(id string) *Skill {
	for _, matches := range []func(Skill) bool{
		func(s Skill) bool { return s.ID == id },
		func(s Skill) bool { return s.Name == id },
	} {
		if i := slices.IndexFunc(c.Skills, matches); i >= 0 {
			return &c.Skills[i]
		}
	}
	return nil
}

// Features names the optional parts of the protocol that the agent supports.
func (c *Card) Features() []string {
	var names []string
	for i, supported := range []bool{c.Streaming, c.Push, c.Extended} {
		if supported {
			names = append(names, []string{"Streaming", "Push", "Extended card"}[i])
		}
	}
	return names
}

func (c *Card) contracts() []*Contract {
	var contracts []*Contract
	seen := map[*Contract]bool{nil: true}
	for _, skill := range c.Skills {
		for _, contract := range slices.Concat([]*Contract{skill.Input, skill.Output}, skill.OtherInputs, skill.OtherOutputs) {
			if !seen[contract] {
				contracts = append(contracts, contract)
				seen[contract] = true
			}
		}
	}

	return contracts
}
