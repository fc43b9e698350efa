// Package card reads an agent card of any version into one model, and reports how the card departs from
// the specification. It does no I/O.
package card

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// Card is what an agent says about itself.
type Card struct {
	// Doc is the whole document as it was served.
	Doc *jsondoc.Value

	Name             string
	Description      string
	Version          string
	Provider         string
	ProviderURL      string
	DocumentationURL string
	Interfaces       []Interface
	Streaming        bool
	Push             bool
	// Extended is set if the agent offers an extended card.
	Extended   bool
	Extensions []Extension
	Schemes    []Scheme
	// Requirements are the alternative ways to sign in.
	Requirements []Requirement
	InputModes   []string
	OutputModes  []string
	Skills       []Skill
	// PasswordFields names the fields that the card's schemas mark as passwords.
	PasswordFields []string
	// AccountID, URL and Discovery are those of the card's Source.
	AccountID string
	URL       string
	Discovery Discovery
	// Public is the public card, if this is the extended one.
	Public *Card

	// text is what Doc was parsed from.
	text string
	// trials checks the card on its first call.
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

// Title returns the binding's everyday name.
func (b Binding) Title() string {
	switch b {
	case JSONRPC:
		return "JSON-RPC"
	case REST:
		return "REST"
	case GRPC:
		return "gRPC"
	case WebSocket:
		return "WebSocket"
	case Site:
		return "Site"
	default:
		return string(b)
	}
}

// Interface is one address at which the agent answers.
type Interface struct {
	URL     string  `json:"url"`
	Binding Binding `json:"binding"`
	// Version is the protocol's major and minor version, or "site".
	Version string `json:"version"`
	Tenant  string `json:"tenant,omitempty"`
}

// Dialect returns the wire dialect that the interface speaks.
func (i Interface) Dialect() protocol.Version { return protocol.DialectOf(i.Version) }

// UsesLegacyProtobuf reports whether the interface's messages follow the protobuf definition of 0.3.
func (i Interface) UsesLegacyProtobuf() bool {
	return (i.Binding == REST || i.Binding == GRPC) && i.Dialect() == protocol.V03
}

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

	entry node
}

// Skill is one thing that the agent can do.
type Skill struct {
	ID          string
	Name        string
	Description string
	Tags        []string
	Examples    []string
	InputModes  []string
	OutputModes []string
	// Input and Output are nil if the skill has no schema.
	Input  *Contract
	Output *Contract
	// OtherInputs and OtherOutputs are the schemas of the skill's other media types.
	OtherInputs  []*Contract
	OtherOutputs []*Contract
	// Requirements are the ways to sign in for this skill, if it has its own.
	Requirements []Requirement
	// Pointer locates the skill in the card.
	Pointer string
}

// InputFor returns the input schema for a media type. That is the main schema, unless another one has that type.
func (s *Skill) InputFor(mediaType string) *Contract {
	for _, contract := range s.OtherInputs {
		if SameMode(contract.MediaType, mediaType) {
			return contract
		}
	}
	return s.Input
}

// Skill finds a skill by its id, or else by its name.
func (c *Card) Skill(id string) *Skill {
	for i := range c.Skills {
		if c.Skills[i].ID == id {
			return &c.Skills[i]
		}
	}
	for i := range c.Skills {
		if c.Skills[i].Name == id {
			return &c.Skills[i]
		}
	}
	return nil
}

// Features names the optional parts of the protocol that the agent supports.
func (c *Card) Features() []string {
	var names []string
	if c.Streaming {
		names = append(names, "Streaming")
	}
	if c.Push {
		names = append(names, "Push")
	}
	if c.Extended {
		names = append(names, "Extended card")
	}
	return names
}

// MissingExtensions lists the extensions that the agent requires, and that are not among those asked for.
func (c *Card) MissingExtensions(asked []string) []string {
	asked = slices.Concat(asked, c.SupportedExtensions())

	var missing []string
	for _, extension := range c.Extensions {
		if extension.Required && !slices.Contains(asked, extension.URI) {
			missing = append(missing, extension.URI)
		}
	}
	return missing
}

func (c *Card) hasExtension(uri string) bool {
	return slices.ContainsFunc(c.Extensions, func(e Extension) bool { return e.URI == uri })
}

// contracts lists the schemas of all skills, each once.
func (c *Card) contracts() []*Contract {
	var contracts []*Contract
	seen := map[*Contract]bool{}
	for _, skill := range c.Skills {
		main := []*Contract{skill.Input, skill.Output}
		for _, contract := range slices.Concat(main, skill.OtherInputs, skill.OtherOutputs) {
			if contract != nil && !seen[contract] {
				contracts = append(contracts, contract)
				seen[contract] = true
			}
		}
	}

	return contracts
}
