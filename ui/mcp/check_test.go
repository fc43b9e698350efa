package mcp_test

import (
	"testing"

	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/requests"
)

func TestCheckFindsFlaws(t *testing.T) {
	a := newProject(t).connect()

	quiet := a.call("check", `{"agent":"demo:weather"}`)
	a.expect(quiet, "/passed", "true", "/findings", "[]")

	faulty := a.call("check", `{"agent":"demo:faulty","live":true,"only":["contract"],"skill":"price-parcel",
		"timeoutSeconds":3600}`)
	a.expect(faulty, "/passed", "false", "/findings/0/severity", "error")
	a.expectIn(faulty, "/findings", "currency")

	a.write("card.json", `{"name": }`)
	a.expect(a.call("check", `{"agent":"card.json"}`), "/passed", "false", "/summary/errors", "1")

	a.refused(`need "live"`, "check", `{"agent":"demo:weather","only":["contract"]}`)
	a.refused("There is no rule", "check", `{"agent":"demo:weather","ignore":["nothing"]}`)
}

func TestASuiteSaysWhatFailedAndIsRecorded(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(counter), agenttest.Echo)

	a := newProject(t).connect()
	a.refused("no file or folder", "run_suite", `{}`)

	a.write("a2adesk.yaml", "agents: {helper: %q}", agent.URL)
	a.write("requests/broken.yaml", "cases: [{nme: a}]")
	a.write("requests/talk/echo.yaml", `
agent: "@helper"
cases:
  - {name: Echoes, text: one, expect: {text: [one]}}
  - {name: Counts, text: one, expect: {text: [two]}}`)

	a.expect(a.call("list_agents", `{}`), "/suites", `["requests/talk/echo.yaml","requests/broken.yaml"]`)

	result := a.call("run_suite", `{}`)
	a.expect(result,
		"/passed", "false",
		"/summary", `{"passed":1,"failed":1,"skipped":0}`,
		"/failedCases/0/name", "Counts",
		"/failedCases/0/runs", `["2"]`,
		"/notRun/0/file", "requests/broken.yaml",
	)
	a.expectIn(result, "/failedCases/0/findings/0/message", "two")
	a.expectIn(result, "/notRun/0/error/message", "nme")
	a.expect(a.call("read_run", `{"run":"2"}`), "/answer", "one")

	a.expect(a.call("run_suite", `{"path":"requests/talk","cases":["Echoes"]}`), "/passed", "true")
	a.expect(a.refused(`no case "Ekoes"`, "run_suite", `{"path":"requests/talk","cases":["Ekoes"]}`), "/passed", "false")
	a.refused("nme", "run_suite", `{"path":"requests/broken.yaml"}`)

	a.write("teams/ours.yaml", "name: Not a suite")
	a.expect(a.call("run_suite", `{"path":".","cases":["Echoes"]}`), "/summary/passed", "1", "/notRun/1", "")

	if got := a.lastVerdict("requests/talk/echo.yaml", "Counts"); got != check.Failed {
		t.Errorf("the window would show the case as %q", got)
	}
}

func (p *project) lastVerdict(file, name string) check.Outcome {
	p.Helper()

	c := client.New("test")
	defer c.Close()

	bench, err := p.openWorkbench(c)
	if err != nil {
		p.Fatal(err)
	}
	defer bench.Close()

	w, err := bench.Workspaces.Load(p.folder)
	if err != nil {
		p.Fatal(err)
	}

	verdicts, err := bench.Requests.Verdicts.In(w.EnvironmentOrEmpty(""))
	if err != nil {
		p.Fatal(err)
	}

	return verdicts[requests.Ref{File: file, ID: name}].Outcome
}
