//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// dataShape makes data of one shape: what comes first and last, and each element between them.
type dataShape struct {
	name    string
	opening string
	closing string
	element func(i int) string
}

const nestedLevels = 200

var dataShapes = []dataShape{
	{"digits", "[", "]", func(i int) string { return strconv.Itoa(i * i % 1009 % 10) }},
	{"objects", "[", "]", func(i int) string { return fmt.Sprintf(`{"id":%d,"ok":true}`, i) }},
	{"strings", "[", "]", func(i int) string { return fmt.Sprintf(`"s%d"`, i%5000) }},
	{"keys", "{", "}", func(i int) string { return fmt.Sprintf(`"k%x":1`, i) }},
	{"text", `"`, `"`, func(i int) string { return fmt.Sprintf(` line %d\n`, i) }},
	{
		"nested", strings.Repeat("[", nestedLevels), strings.Repeat("]", nestedLevels),
		func(i int) string { return fmt.Sprintf("[[%d]]", i%10) },
	},
}

// make returns data of about a size. It is in an object, because 0.3 carries nothing else on every binding.
func (s dataShape) make(size, seed int) string {
	var data strings.Builder
	data.Grow(size + 1000)
	data.WriteString(`{"list":` + s.opening + s.element(seed))
	for i := seed + 1; data.Len() < size; i++ {
		data.WriteString("," + s.element(i))
	}

	data.WriteString(s.closing + `,"end":true}`)
	return data.String()
}

// everyValue is a schema that visits each value of any shape.
const everyValue = `{"type":["object","array","string","integer","boolean"],
"items":{"$ref":"#"},"additionalProperties":{"$ref":"#"}}`

const largeDataCard = `{"name":"Large","description":"Takes and gives large data.","version":"1",
"capabilities":{"streaming":true},"defaultInputModes":["text/plain","application/json"],
"defaultOutputModes":["application/json"],"skills":[
{"id":"plain","name":"Plain","description":"Has no schemas","tags":["plain"]},
{"id":"in","name":"In","description":"Has an input schema","tags":["in"],"inputSchema":` + everyValue + `},
{"id":"take","name":"Take","description":"Has a field","tags":["take"],
 "inputSchema":{"type":"object","properties":{"list":{}},"required":["list"]}},
{"id":"out","name":"Out","description":"Has an output schema","tags":["out"],"outputSchema":` + everyValue + `}]}`

// largeDataAgent answers a text with its data, and data with the size of that data.
type largeDataAgent struct {
	url string

	mu   sync.Mutex
	data string
}

func startLargeDataAgent(b *testing.B) *largeDataAgent {
	b.Helper()
	a := new(largeDataAgent)
	agent := host.Agent{
		Path:       "large",
		Card:       jsondoc.MustParse(largeDataCard),
		Executor:   host.TurnFunc(a.answer),
		Interfaces: host.AllInterfaces(),
	}

	server, err := host.Start(0, nil, agent)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = server.Close() })

	a.url = server.URL(agent)
	return a
}

func (a *largeDataAgent) setData(data string) {
	a.mu.Lock()
	defer a.mu.Unlock()

	a.data = data
}

func (a *largeDataAgent) answer(_ context.Context, t *host.Turn) {
	a.mu.Lock()
	part := protocol.Part{Kind: protocol.DataPart, Content: a.data}
	a.mu.Unlock()

	for _, received := range t.Message.Parts {
		if received.Kind == protocol.DataPart {
			part = protocol.Part{Content: fmt.Sprintf("Received %d bytes", len(received.Content))}
		}
	}

	t.SendArtifact(protocol.Artifact{Name: "result", Parts: []protocol.Part{part}})
	t.SendStatus(protocol.Completed)
}
