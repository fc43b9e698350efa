package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
)

// Definition is what a2adesk.yaml says, in the file's order.
type Definition struct {
	Name         string
	Agents       []Agent
	Environments []EnvironmentDefinition
	// Secrets names the variables whose values are in no file.
	Secrets []string
	Checks  Checks
	// Problems are the flaws in the file. What has one is left out, and the rest works.
	Problems []Problem
}

// Agent is an agent as the workspace names it. Its address and its headers' values may use variables.
type Agent struct {
	Name    string
	Address string
	Headers []Header
}

// Header goes with each request to an agent.
type Header struct {
	Name  string
	Value string
}

// EnvironmentDefinition is a named set of variables.
type EnvironmentDefinition struct {
	Name         string
	IsProduction bool
	Variables    []variable.Variable
}

// Problem is a flaw in a2adesk.yaml.
type Problem struct {
	// Line counts from 1. It is 0 if the flaw has none.
	Line    int
	Message string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return FileName + ": " + p.Message
	}

	return fmt.Sprintf("%s:%d: %s", FileName, p.Line, p.Message)
}

// Keys are those that a2adesk.yaml may have, besides any that start with "x-".
var Keys = []string{"name", "agents", "environments", "production", "secrets", "checks"}

// Parse reads the text of a2adesk.yaml.
func Parse(source string) Definition {
	p := parser{source: source}

	var document yamldoc.Value
	if err := yamldoc.Read([]byte(source), &document); err != nil {
		p.Problems = []Problem{problemOf(err)}
		p.Checks.Problems = p.Problems
		return p.Definition
	}

	root := document.Value
	for _, member := range p.mapping(root, "", "The file has keys such as agents and environments") {
		if !slices.Contains(Keys, member.Key) {
			p.reportUnknown("", member.Key, Keys)
		}
	}

	p.readName(root.Get("name"))
	p.readSecrets(root.Get("secrets"))
	p.readAgents(root.Get("agents"))
	p.readEnvironments(root.Get("environments"))
	p.readProduction(root.Get("production"))
	p.readChecks(root.Get("checks"))

	return p.Definition
}

func problemOf(err error) Problem {
	if located, isLocated := errors.AsType[*yamldoc.Error](err); isLocated {
		return Problem{Line: located.Line, Message: located.Reason}
	}

	return Problem{Message: err.Error()}
}

// textOf returns a scalar as it was written, and "" for null or nothing.
func textOf(value *jsondoc.Value) string {
	if value == nil || value.Kind() == jsondoc.Null {
		return ""
	}

	return value.Text()
}

type parser struct {
	Definition
	source string
}

// maxProblems bounds the time that finding their lines takes.
const maxProblems = 20

func (p *parser) report(pointer, format string, args ...any) {
	if len(p.Problems) < maxProblems {
		problem := Problem{Line: yamldoc.LineOf(p.source, pointer), Message: fmt.Sprintf(format, args...)}
		p.Problems = append(p.Problems, problem)
	}
}

func (p *parser) reportUnknown(parent, key string, known []string) {
	if strings.HasPrefix(key, "x-") {
		return
	}

	message := fmt.Sprintf("%q is not a known key", human.Line(key, 80))
	if closest := human.ClosestWord(key, known); closest != "" {
		message += "; did you mean " + closest + "?"
	}

	p.report(jsondoc.Child(parent, key), "%s", message)
}

// mapping returns the members of a value that may also be absent or null.
func (p *parser) mapping(value *jsondoc.Value, pointer, expected string) []jsondoc.Member {
	if textOf(value) != "" && value.Kind() != jsondoc.Object {
		p.report(pointer, "%s", expected)
	}

	return value.Members()
}

// names returns a list of names. A list of one may be written as that name.
func (p *parser) names(value *jsondoc.Value, pointer, expected string) []string {
	items := value.Items()
	if value.Kind() != jsondoc.Array && textOf(value) != "" {
		items = []*jsondoc.Value{value}
	}

	var names []string
	for i, item := range items {
		if isCollection(item) {
			p.report(jsondoc.Item(pointer, i), "%s", expected)
			names = append(names, item.Keys()...) // A secret that was given a value is still a secret.
			continue
		}

		names = append(names, textOf(item))
	}

	return names
}

func (p *parser) readName(value *jsondoc.Value) {
	if isCollection(value) {
		p.report("/name", "name is a text")
		return
	}

	p.Name = strings.TrimSpace(textOf(value))
}

func isCollection(value *jsondoc.Value) bool {
	return value.Kind() == jsondoc.Object || value.Kind() == jsondoc.Array
}

func (p *parser) readSecrets(value *jsondoc.Value) {
	const expected = "secrets is a list of names, such as [token]. Their values never go in a file"

	for _, name := range p.names(value, "/secrets", expected) {
		if p.checkVariableName("/secrets", name) && !slices.Contains(p.Secrets, name) {
			p.Secrets = append(p.Secrets, name)
		}
	}
}

func (p *parser) checkVariableName(pointer, name string) bool {
	if !variable.IsName(name) {
		p.report(pointer, "%q cannot name a variable: start with a letter, and use letters, digits, _ . and -", name)
	}

	return variable.IsName(name)
}

func (p *parser) readAgents(value *jsondoc.Value) {
	for _, member := range p.mapping(value, "/agents", "agents gives each name an address, as in hotels: localhost:8080") {
		pointer := jsondoc.Child("/agents", member.Key)

		agent := Agent{Name: member.Key, Address: member.Value.Str()}
		if member.Value.Kind() == jsondoc.Object {
			agent = p.readLongAgent(pointer, member)
		}

		agent.Address = strings.TrimSpace(agent.Address)
		if agent.Address == "" || agent.Name == "" {
			p.report(pointer, "The agent %q needs a name and an address", member.Key)
			continue
		}

		p.Agents = append(p.Agents, agent)
	}
}

var agentKeys = []string{"address", "headers"}

func (p *parser) readLongAgent(pointer string, member jsondoc.Member) Agent {
	agent := Agent{Name: member.Key, Address: member.Value.Get("address").Str()}
	for _, key := range member.Value.Keys() {
		if !slices.Contains(agentKeys, key) {
			p.reportUnknown(pointer, key, agentKeys)
		}
	}

	pointer += "/headers"
	for _, header := range p.mapping(member.Value.Get("headers"), pointer, "headers is written as Name: value") {
		if !httpguts.ValidHeaderFieldName(header.Key) || isCollection(header.Value) {
			p.report(jsondoc.Child(pointer, header.Key), "%q is not a header with a text as its value", header.Key)
			continue
		}

		agent.Headers = append(agent.Headers, Header{Name: header.Key, Value: textOf(header.Value)})
	}

	return agent
}

func (p *parser) readEnvironments(value *jsondoc.Value) {
	const expected = "An environment has a name and variables, as in dev: {base: localhost:8080}"

	for _, member := range p.mapping(value, "/environments", expected) {
		pointer := jsondoc.Child("/environments", member.Key)
		environment := EnvironmentDefinition{Name: member.Key}

		for _, entry := range p.mapping(member.Value, pointer, expected) {
			entryPointer := jsondoc.Child(pointer, entry.Key)
			if slices.Contains(p.Secrets, entry.Key) {
				p.report(entryPointer, "%s is a secret, so its value must not be in a file. It is not used", entry.Key)
				continue
			}

			if p.checkVariableName(entryPointer, entry.Key) {
				environment.Variables = append(environment.Variables, variable.Variable{
					Name:       entry.Key,
					Text:       textOf(entry.Value),
					Value:      entry.Value,
					IsTemplate: strings.Contains(entry.Value.Text(), "{{"),
					Source:     member.Key,
				})
			}
		}

		p.Environments = append(p.Environments, environment)
	}
}

func (p *parser) readProduction(value *jsondoc.Value) {
	for _, name := range p.names(value, "/production", "production names environments, as in [live]") {
		i := slices.IndexFunc(p.Environments, func(e EnvironmentDefinition) bool { return e.Name == name })
		if i < 0 {
			p.report("/production", "There is no environment %q to mark as production", name)
			continue
		}

		p.Environments[i].IsProduction = true
	}
}
