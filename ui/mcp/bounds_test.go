package mcp_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

func TestAHugeAnswerIsCutAndCanBePaged(t *testing.T) {
	text := strings.Repeat("é\"\n<😀 plain words ", 1<<20) + "The end"
	data := `{"rows":[` + strings.Repeat(`{"n":1},`, 10_000) + `{"n":2}]}`
	parts := agenttest.Parts(agenttest.Text(text), `{"data":`+data+`}`)
	agent := agenttest.Start(t, agenttest.WithSkill(counter), streaming(
		agenttest.Artifact("a", parts, false),
		agenttest.Status("COMPLETED", ""),
	))

	a := newProject(t).connect()
	result := a.call("send", `{"agent":%q,"text":"go","timeoutSeconds":3600}`, agent.URL)
	shown := result.Get("answer").Str()

	a.expect(result,
		"/state", "completed",
		"/cut/0/pointer", "/data/0",
		"/cut/0/unit", "bytes of JSON",
		"/cut/1", fmt.Sprintf(`{"pointer":"/answer","nextOffset":%d,"total":%d,"unit":"bytes"}`, len(shown), len(text)),
	)
	a.expectIn(result, "/more", `read_run for run "1"`)

	next := a.call("read_run", `{"run":"1","pointer":"/answer","offset":%d}`, len(shown))
	if read := shown + next.Get("page").Str(); len(read) < maxResultBytes || !strings.HasPrefix(text, read) {
		t.Errorf("two pages gave %d bytes, or not the answer's", len(read))
	}

	a.expect(a.call("read_run", `{"run":"1","pointer":"/answer","offset":%d}`, len(text)-7), "/page", "The end", "/cut", "")
	a.expect(a.call("read_run", `{"run":"1","pointer":"/data/0/rows/10000"}`), "/page", `{"n":2}`)
}

func TestAFloodIsCutAndCanBePaged(t *testing.T) {
	const count = 3000

	var events []string
	for i := range count {
		events = append(events, agenttest.Artifact(fmt.Sprint("a", i), fmt.Sprintf(`[{"data":{"n":%d}}]`, i), false))
	}
	agent := agenttest.Start(t, agenttest.WithSkill(counter), streaming(append(events, agenttest.Status("COMPLETED", ""))...))

	a := newProject(t).connect()
	result := a.call("send", `{"agent":%q,"text":"go","timeoutSeconds":3600}`, agent.URL)
	a.expect(result, "/events", fmt.Sprint(count+1), "/cut/0/pointer", "/data", "/cut/0/total", fmt.Sprint(count))

	read := 0
	for offset := "0"; offset != ""; {
		page := a.call("read_run", `{"run":"1","pointer":"/data","offset":%s}`, offset)
		for _, item := range page.Get("page").EachItem {
			a.expect(item, "/n", fmt.Sprint(read))
			read++
		}
		offset = page.At("/cut/0/nextOffset").Text()
	}
	if read != count {
		t.Errorf("the pages had %d items", read)
	}

	a.expect(a.call("read_run", `{"run":"1","pointer":"/frames","offset":1500}`),
		"/page/0/json/result/artifactUpdate/artifact/name", "a1499", "/cut/0/total", fmt.Sprint(count+2))
}

func TestAThousandSkillsAndAHugeErrorAreCut(t *testing.T) {
	var skills []string
	for i := range 1000 {
		skills = append(skills, fmt.Sprintf(`{"id":"s%d","name":"Skill %[1]d",%s}`, i, counter))
	}
	card := strings.Replace(agenttest.Card, "SKILLS", strings.Join(skills, ","), 1)

	agent := agenttest.Start(t, card, func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Respond(200, `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"`+strings.Repeat("no ", 1<<18)+`"}}`)
	})
	a := newProject(t).connect()

	inspected := a.call("inspect_card", `{"agent":%q}`, agent.URL)
	a.expect(inspected, "/name", "Stand-in", "/skills/0/inputSchema/required", `["n"]`)
	a.expectIn(inspected, "/cut", `"total":1000`)

	a.expect(a.call("inspect_card", `{"agent":%q,"pointer":"/skills","offset":998}`, agent.URL), "/page/1/id", "s999")
	a.expect(a.call("inspect_card", `{"agent":%q,"skill":"s500"}`, agent.URL), "/skills/0/id", "s500", "/skills/1", "")
	a.expect(a.call("check", `{"agent":%q,"only":["card"]}`, agent.URL), "/passed", "false", "/cut/0/pointer", "/findings")
	a.refused("no no no", "send", `{"agent":%q,"text":"go"}`, agent.URL)
}
