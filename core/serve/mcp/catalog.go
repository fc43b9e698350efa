package mcp

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
)

// catalog is a server's tools at one time, as a card.
type catalog struct {
	doc  *jsondoc.Value
	card *card.Card
}

// The command and the URL are left off the card, since either may hold a key.
var blankCard = jsondoc.MustParse(`{
  "name": "", "description": "", "version": "",
  "capabilities": {"streaming": true, "extensions": [{"uri": "` + card.StructuredInput + `", "description": "Asks for a tool's missing arguments."}]},
  "defaultInputModes": ["application/json", "text/plain"],
  "defaultOutputModes": ["text/plain", "application/json", "*/*"]
}`)

func newCatalog(server *sdk.Implementation, tools []*jsondoc.Value) (*catalog, error) {
	var skills []*jsondoc.Value
	seen := map[string]bool{"": true}
	for _, tool := range tools {
		if id := tool.Get("name").Str(); !seen[id] {
			seen[id], skills = true, append(skills, skillOf(tool))
		}
	}

	server = cmp.Or(server, new(sdk.Implementation))
	name := firstText(server.Title, server.Name, "MCP server")
	doc := blankCard.With("name", name).With("description", firstText(server.Description, "The tools of "+name.Str()+", bridged from MCP.")).
		With("version", firstText(server.Version, "0.0.0")).With("skills", jsondoc.NewArray(skills...))
	served := doc.Indented()
	if err := limit.Document.Check(len(served)); err != nil {
		return nil, tooMany(err)
	}

	read, err := card.Read(card.Source{Data: []byte(served)})
	return &catalog{doc, read}, err
}

func skillOf(tool *jsondoc.Value) *jsondoc.Value {
	id := tool.Get("name").Str()
	name := firstText(tool.Get("title").Str(), tool.At("/annotations/title").Str(), human.Label(id), "Tool")
	tags := wordsOf(id)
	if len(tags) == 0 {
		tags = []string{"tool"}
	}

	schema := func(key string) jsondoc.Member {
		if tool.Get(key).Kind() != jsondoc.Object {
			return jsondoc.Pair(key, nil)
		}
		return jsondoc.Pair(key, tool.Get(key))
	}

	return jsondoc.NewObject(
		jsondoc.Pair("id", tool.Get("name")), jsondoc.Pair("name", name),
		jsondoc.Pair("description", firstText(tool.Get("description").Str(), "Calls the MCP tool "+id+".")),
		jsondoc.Pair("tags", jsondoc.NewStrings(tags...)), schema("inputSchema"), schema("outputSchema"))
}

// firstText returns the first that is not blank.
func firstText(texts ...string) *jsondoc.Value {
	for i := range texts {
		texts[i] = strings.TrimSpace(texts[i])
	}
	return jsondoc.NewString(cmp.Or(texts...))
}

// wordsOf splits a name such as "files.readText" into its distinct words, in lower case.
func wordsOf(name string) (words []string) {
	const most = 32
	for word := range strings.FieldsFuncSeq(strings.ToLower(human.Label(name)), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }) {
		if len(words) < most && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
