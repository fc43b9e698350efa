package mcp

import (
	"slices"
	"strings"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
)

// maxTags is how many words of a tool's name become tags.
const maxTags = 32

// catalog is a snapshot of a server's tools, in the form of a card.
type catalog struct {
	doc  *jsondoc.Value
	card *card.Card
	// leftOut holds the tools that cannot be bridged, and notice says so.
	leftOut []card.Skill
	notice  string
}

// leftOutReason is why a tool whose taskSupport is "required" is not bridged. The SDK cannot make such a call.
const leftOutReason = "the server runs such a tool only as an MCP task, which the bridge cannot start"

// baseCard is filled in for each server. The command and the URL are left off it, since either may hold a key.
var baseCard = jsondoc.MustParse(`{
  "name": "", "description": "", "version": "",
  "capabilities": {
    "streaming": true,
    "extensions": [{"uri": "` + card.StructuredInput + `", "description": "Asks for a tool's missing arguments."}]
  },
  "defaultInputModes": ["application/json", "text/plain"],
  "defaultOutputModes": ["text/plain", "application/json", "*/*"]
}`)

func newCatalog(server *sdk.Implementation, tools []*jsondoc.Value) (*catalog, error) {
	if server == nil {
		server = new(sdk.Implementation)
	}

	name := firstNonBlank(server.Title, server.Name, "MCP server")
	description := firstNonBlank(server.Description, "The tools of "+name+", bridged from MCP.")
	version := firstNonBlank(server.Version, "0.0.0")

	skills, leftOut := toSkills(tools)
	notice := ""
	if len(leftOut) > 0 {
		notice = "Left out: " + joinIDs(leftOut) + ", because " + leftOutReason + "."
		description += "\n\n" + notice
	}

	doc := baseCard.
		With("name", jsondoc.NewString(name)).
		With("description", jsondoc.NewString(description)).
		With("version", jsondoc.NewString(version)).
		With("skills", skills)

	text := doc.Indented()
	if err := limit.Document.Check(len(text)); err != nil {
		return nil, toolListTooLarge(err)
	}

	parsed, err := card.Read(card.Source{Data: []byte(text)})
	if err != nil {
		return nil, err
	}
	return &catalog{doc: doc, card: parsed, leftOut: leftOut, notice: notice}, nil
}

// toSkills returns the card's skills, and the tools that cannot be bridged. It skips tools that have no name, or the
// name of an earlier tool.
func toSkills(tools []*jsondoc.Value) (offered *jsondoc.Value, leftOut []card.Skill) {
	var skills []*jsondoc.Value
	seen := map[string]bool{}
	for _, tool := range tools {
		name := tool.Get("name").Str()
		if name == "" || seen[name] {
			continue
		}

		seen[name] = true
		skill := toSkill(tool)
		if tool.At("/execution/taskSupport").Str() != "required" {
			skills = append(skills, skill)
			continue
		}

		leftOut = append(leftOut, card.Skill{
			ID:          name,
			Name:        skill.Get("name").Str(),
			Description: skill.Get("description").Str(),
			Tags:        distinctWords(name),
		})
	}

	return jsondoc.NewArray(skills...), leftOut
}

func toSkill(tool *jsondoc.Value) *jsondoc.Value {
	id := tool.Get("name").Str()
	name := firstNonBlank(tool.Get("title").Str(), tool.At("/annotations/title").Str(), human.Label(id), "Tool")
	description := firstNonBlank(tool.Get("description").Str(), "Calls the MCP tool "+id+".")

	tags := distinctWords(id)
	if len(tags) == 0 {
		tags = []string{"tool"}
	}

	return jsondoc.NewObject(
		jsondoc.Pair("id", tool.Get("name")),
		jsondoc.Pair("name", jsondoc.NewString(name)),
		jsondoc.Pair("description", jsondoc.NewString(description)),
		jsondoc.Pair("tags", jsondoc.NewStrings(tags...)),
		jsondoc.Pair("inputSchema", objectOrNil(tool.Get("inputSchema"))),
		jsondoc.Pair("outputSchema", objectOrNil(tool.Get("outputSchema"))),
	)
}

func objectOrNil(value *jsondoc.Value) *jsondoc.Value {
	if value.Kind() != jsondoc.Object {
		return nil
	}
	return value
}

// firstNonBlank returns the first text that is not blank, trimmed.
func firstNonBlank(texts ...string) string {
	for _, text := range texts {
		if trimmed := strings.TrimSpace(text); trimmed != "" {
			return trimmed
		}
	}
	return ""
}

// distinctWords splits a name such as "files.readText" into at most maxTags distinct words, in lower case.
func distinctWords(name string) []string {
	label := strings.ToLower(human.Label(name))

	var words []string
	for word := range strings.FieldsFuncSeq(label, isWordSeparator) {
		if len(words) < maxTags && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func isWordSeparator(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
}
