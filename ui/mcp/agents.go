package mcp

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/jsonview"
)

type listAgentsArguments struct {
	Environment string `json:"environment"`
}

type agentList struct {
	Workspace    string              `json:"workspace,omitempty" jsonschema:"Its name, if there is an a2adesk.yaml"`
	Folder       string              `json:"folder" jsonschema:"Where relative paths start from"`
	Environment  string              `json:"environment,omitempty" jsonschema:"The one that the addresses are in"`
	Environments []listedEnvironment `json:"environments,omitempty"`
	Secrets      []string            `json:"secrets,omitempty" jsonschema:"Their names"`
	Agents       []listedAgent       `json:"agents"`
	Suites       []string            `json:"suites,omitempty" jsonschema:"Paths for run_suite"`
}

type listedEnvironment struct {
	Name       string   `json:"name"`
	Production bool     `json:"production,omitempty"`
	Variables  []string `json:"variables,omitempty" jsonschema:"Their names"`
}

type listedAgent struct {
	Agent   string `json:"agent" jsonschema:"What the other tools take as agent"`
	Name    string `json:"name,omitempty"`
	Address string `json:"address,omitempty"`
	Problem string `json:"problem,omitempty" jsonschema:"Why it has no address in this environment"`
}

func listAgents(_ context.Context, c *call, arguments listAgentsArguments) (*agentList, error) {
	environment, err := c.environment(arguments.Environment)
	if err != nil {
		return nil, err
	}

	w := environment.Workspace
	list := &agentList{
		Folder:      string(folderOf(w)),
		Environment: environment.Name,
		Secrets:     w.Secrets,
		Agents:      []listedAgent{},
	}

	if !w.IsDefault {
		list.Workspace = w.Title()

		list.Suites, err = requests.SuitesIn(w.Folder, requests.Root)
		if err != nil {
			c.warn(err.Error())
		}
	}

	for _, defined := range w.Environments {
		list.Environments = append(list.Environments, listEnvironment(defined))
	}

	for _, agent := range environment.LocatedAgents() {
		listed := listedAgent{Agent: "@" + agent.Name, Address: cmp.Or(agent.Ref.URL, agent.Ref.File)}
		if failure := explain(fault.From(agent.Err)); failure != nil {
			listed.Problem = strings.TrimSpace(failure.Message + ". " + failure.Hint)
		}

		list.Agents = append(list.Agents, listed)
	}

	for _, agent := range c.bench.Agents.Saved() {
		listed := listedAgent{Agent: c.bench.MentionOf(agent), Name: agent.Name(), Address: agent.Ref.URL}
		if agent.Ref.File != "" { // The assistant may not be allowed to name its path.
			listed.Agent = workbench.SavedPrefix + agent.ID
		}

		list.Agents = append(list.Agents, listed)
	}

	return list, nil
}

func listEnvironment(defined workspace.EnvironmentDefinition) listedEnvironment {
	listed := listedEnvironment{Name: defined.Name, Production: defined.IsProduction}
	for _, v := range defined.Variables {
		listed.Variables = append(listed.Variables, v.Name)
	}

	return listed
}

type inspectCardArguments struct {
	agentArguments
	Skill    string `json:"skill"`
	Extended bool   `json:"extended"`
}

type inspectedCard struct {
	jsonview.Card
	RequiredExtensions []string `json:"requiredExtensions,omitempty"`
}

func inspectCard(ctx context.Context, c *call, arguments inspectCardArguments) (*inspectedCard, error) {
	agent, err := c.findAgent(ctx, arguments.agentArguments)
	if err != nil {
		return nil, err
	}

	if arguments.Extended {
		agent, err = c.bench.ExtendCard(ctx, agent)
		if err != nil {
			return nil, err
		}
	}

	agent, err = c.bench.LoadSchemas(ctx, agent)
	if err != nil {
		c.warn("A schema could not be fetched: " + err.Error())
	}

	found := c.bench.Client.VerifyCard(ctx, agent.Found)
	inspected := &inspectedCard{
		Card:               jsonview.NewCard(found.Card, found.Source),
		RequiredExtensions: found.Card.MissingExtensions(nil),
	}
	if arguments.Skill == "" {
		return inspected, nil
	}

	skill, err := request.FindSkill(agent.Card, arguments.Skill)
	if err != nil {
		return nil, err
	}

	inspected.Skills = []jsonview.Skill{jsonview.NewSkill(skill)}
	return inspected, nil
}
