package mcp_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/secret"
	"a2adesk/core/testkit/agenttest"
)

const token = "made-up-secret-4711"

func (p *project) expectNoMessage(agent *agenttest.Agent) {
	p.Helper()

	if calls := agent.Calls(); strings.Contains(calls, "Send") {
		p.Errorf("the agent got %s", calls)
	}
}

func TestASecretGoesOnlyWhereTheUserHasApproved(t *testing.T) {
	mine := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)
	stranger := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)

	p := newProject(t)
	p.write("a2adesk.yaml", "agents: {mine: %q}\nsecrets: [token]", mine.URL)
	a := p.connect()
	const sendToken = `{"agent":%q,"text":"It is {{token}}."}`

	a.refused("not approved|Only the user|a2adesk workspace approve "+mine.URL, "send", sendToken, mine.URL)
	p.expectNoMessage(mine)

	p.command("", "workspace", "approve", mine.URL)
	a.refused("Ask the user to run `a2adesk workspace secret set token`", "send", sendToken, "@mine")

	p.command(token, "workspace", "secret", "set", "token")
	a.expect(a.call("send", sendToken, "@mine"), "/answer", "It is "+secret.Masked+".", "/masked", "true")
	a.expect(lastRequestTo(mine).Value, "/params/message/parts/0/text", "It is "+token+".")

	a.refused("not approved", "send", sendToken, stranger.URL)
	a.refused("cannot be used here", "inspect_card", `{"agent":"%s/{{token}}"}`, stranger.URL)
	p.expectNoMessage(stranger)

	all := a.call("read_run", `{"run":"1"}`).String() + a.call("read_run", `{"run":"1","pointer":"/frames"}`).String() +
		a.call("history", `{}`).String() + a.call("list_agents", `{}`).String()
	if strings.Contains(all, token) {
		t.Errorf("the secret is in %s", all)
	}
}

func TestTheProcessesCredentialsGoToNoAddressOfTheAssistants(t *testing.T) {
	t.Setenv("A2ACLI_BEARER", token)
	t.Setenv("A2ACLI_SVC_PARAM", "X-Key: "+token)

	agent := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)
	p := newProject(t)
	a := p.connect("--var", "api_key="+token)

	a.refused("not approved", "send", `{"agent":%q,"text":"{{api_key}}"}`, agent.URL)
	a.refused("no variable", "send", `{"agent":%q,"text":"{{A2ACLI_BEARER}}"}`, agent.URL)

	withPassword := strings.Replace(agent.URL, "//", "//me:"+token+"@", 1)
	if refusal := a.refused("holds a credential", "send", `{"agent":%q,"text":"hi"}`, withPassword); strings.Contains(refusal.String(), token) {
		t.Errorf("the refusal is %s", refusal)
	}
	p.expectNoMessage(agent)

	a.call("send", `{"agent":%q,"text":"hi"}`, agent.URL)
	if header := lastRequestTo(agent).Header; header.Get("Authorization")+header.Get("X-Key") != "" {
		t.Errorf("the agent got %v", header)
	}

	allowed := p.connect("--var", "api_key="+token, "--allow-origin", agent.URL)
	allowed.expect(allowed.call("send", `{"agent":%q,"text":"{{api_key}}"}`, agent.URL), "/answer", secret.Masked)
}

func TestTheUsersSignInIsUsedAtOnce(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(counter), func(request agenttest.Request, reply agenttest.Reply) {
		credential := request.Header.Get("Authorization")
		if credential == "" {
			reply.Respond(http.StatusUnauthorized, "")
			return
		}
		reply.Stream(agenttest.Status("COMPLETED", agenttest.TextParts("You sent "+credential)))
	})

	a := newProject(t).connect()
	a.refused("a2adesk auth login", "send", `{"agent":%q,"text":"hi"}`, agent.URL)

	a.command("", "auth", "login", "-a", agent.URL, "--bearer", token)
	a.expect(a.call("send", `{"agent":%q,"text":"hi"}`, agent.URL), "/answer", "You sent Bearer "+secret.Masked)
}

func TestNoFileIsReadOutsideTheProject(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)
	card := strings.Replace(agenttest.WithSkill(counter), `"URL"`, `"`+agent.URL+`/rpc"`, 1)

	outside := filepath.Join(t.TempDir(), "card.json")
	if err := os.WriteFile(outside, []byte(card), 0o600); err != nil {
		t.Fatal(err)
	}

	a := newProject(t).connect()
	a.write(".env", "KEY=1")
	a.write("site/.well-known/agent-card.json", "%s", card)
	a.write("card.yaml", "agent: %q\ncases: [{name: a, text: hi}]", outside)
	a.write("file.yaml", "agent: %q\ncases: [{name: a, text: hi, files: [%q]}]", agent.URL, outside)

	relative, _ := filepath.Rel(a.folder, outside)
	paths := []string{outside, relative, ".env"}
	if os.Symlink(outside, filepath.Join(a.folder, "link.json")) == nil {
		paths = append(paths, "link.json")
	}

	for range 2 {
		for _, path := range paths {
			a.refused("may not read", "send", `{"agent":%q,"files":[%q]}`, agent.URL, path)
			a.refused("may not read", "inspect_card", `{"agent":%q}`, path)
			a.refused("may not read", "run_suite", `{"path":%q}`, path)
		}

		a.refused("may not read", "check", `{"agent":%q}`, "file://"+filepath.ToSlash(outside))
		a.refused("may not read", "run_suite", `{"path":"card.yaml"}`)
		a.refused("may not read", "run_suite", `{"path":"file.yaml"}`)
		a.expect(a.call("inspect_card", `{"agent":"site/.well-known/agent-card.json"}`), "/name", "Stand-in")

		a.write("a2adesk.yaml", "name: The same again, in a workspace")
	}

	a.expectNoMessage(agent)

	a.command("", "agents", "add", outside)
	saved := a.connect()
	mention := saved.call("list_agents", `{}`).At("/agents/0/agent").Str()
	saved.expect(saved.call("inspect_card", `{"agent":%q}`, mention), "/name", "Stand-in")
}

func TestAServerThatStartsInTheHomeFolderReadsNoFile(t *testing.T) {
	p := newProject(t)
	t.Setenv("HOME", p.folder)
	t.Setenv("USERPROFILE", p.folder)
	p.write("taxes.json", "{}")

	p.connect().refused("not a project's folder|--workspace", "inspect_card", `{"agent":"taxes.json"}`)
}

func TestOnlyTheUserAllowsTestsOfProduction(t *testing.T) {
	live := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)
	dev := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)

	p := newProject(t)
	p.write("a2adesk.yaml", `
agents: {helper: "{{base}}"}
environments: {dev: {base: %q}, live: {base: %q}}
production: [live]`, dev.URL, live.URL)
	p.write("requests/a.yaml", "agent: \"@helper\"\ncases: [{name: a, text: hi}]")
	p.write("card.json", "%s", strings.Replace(agenttest.WithSkill(counter), `"URL"`, `"`+live.URL+`/rpc"`, 1))

	const refusal = "production|--allow-production"
	a := p.connect()
	a.refused(refusal, "check", `{"agent":"@helper","environment":"live","live":true}`)
	a.refused(refusal, "check", `{"agent":%q,"environment":"dev","live":true}`, live.URL)
	a.refused(refusal, "check", `{"agent":"card.json","live":true}`)
	a.refused(refusal, "run_suite", `{"environment":"live"}`)
	a.call("check", `{"agent":"@helper","environment":"live","only":["card"]}`)
	p.expectNoMessage(live)

	a.expect(a.call("run_suite", `{"environment":"dev"}`), "/passed", "true")
	p.expect(p.connect("--allow-production").call("run_suite", `{"environment":"live"}`), "/passed", "true")
}
