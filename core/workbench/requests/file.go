// Package requests is the suites under a workspace's requests folder: listing and arranging them, and their verdicts.
//
// A saved request and a test are the same thing, a case. Files and folders are named by their paths in the workspace.
package requests

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/workspace"
)

// Root is the folder that has all the requests.
const Root = workspace.RequestsFolder

// File is what a list needs to know of a suite. It never changes.
type File struct {
	Name string
	// Agent is the file's, as it is written.
	Agent string
	Cases []Case
	// Problem is set for a file that cannot be read, which has no cases.
	Problem *workspace.Problem
}

// Ref picks a case.
type Ref struct {
	File string `json:"file"`
	// ID is the case's name. If earlier cases have that name too, their number follows on a second line.
	ID string `json:"id"`
}

// Name returns the case's name.
func (r Ref) Name() string { return namesakeNumber.ReplaceAllString(r.ID, "") }

// Path returns a name for the case that lies under its file's, as if that were a folder.
func (r Ref) Path() string { return r.File + "/" + digest(r.ID) }

var namesakeNumber = regexp.MustCompile(`\n\d+$`)

// Case is one version of a case.
type Case struct {
	Ref
	Name  string
	Skill string
	// Agent is the one that it goes to, as it is written.
	Agent string
	// Index is its place in the file.
	Index int
	// HasTurns is set for a conversation of several turns.
	HasTurns bool
	// HasRows is set if it takes variables from the rows of a table.
	HasRows bool
	// Digest changes with what the case sends or expects, and with its agent. Its name and comments do not count.
	Digest string
}

// Describe parses a file's text.
func Describe(name, text string) *File {
	parsed, err := suite.Parse([]byte(text))
	if err != nil {
		return brokenFile(name, err)
	}

	return &File{Name: name, Agent: parsed.Agent, Cases: CasesOf(name, parsed)}
}

func brokenFile(name string, err error) *File {
	problem := &workspace.Problem{Message: fault.From(err).Message}
	if located, hasLine := errors.AsType[*yamldoc.Error](err); hasLine {
		problem = &workspace.Problem{Line: located.Line, Message: located.Reason}
	}

	return &File{Name: name, Problem: problem}
}

// Explain words a file's problem, with its line.
func Explain(problem *workspace.Problem) string {
	if problem.Line == 0 {
		return problem.Message
	}

	return "line " + strconv.Itoa(problem.Line) + ": " + problem.Message
}

// RefsOf returns the refs of the cases of a whole suite, in order.
func RefsOf(file string, parsed suite.Suite) []Ref {
	refs := make([]Ref, len(parsed.Cases))
	namesakes := map[string]int{}

	for i, c := range parsed.Cases {
		refs[i] = Ref{File: file, ID: c.Name}
		if earlier := namesakes[c.Name]; earlier > 0 {
			refs[i].ID += "\n" + strconv.Itoa(earlier)
		}
		namesakes[c.Name]++
	}

	return refs
}

// CasesOf describes the cases of a whole suite, in order.
func CasesOf(file string, parsed suite.Suite) []Case {
	cases := make([]Case, len(parsed.Cases))
	for i, ref := range RefsOf(file, parsed) {
		c := parsed.Cases[i]
		cases[i] = Case{
			Ref:      ref,
			Name:     c.Name,
			Skill:    c.Skill,
			Agent:    parsed.Agent,
			Index:    i,
			HasTurns: len(c.Turns) > 1,
			HasRows:  c.Each != "",
			Digest:   digestOf(parsed.Agent, c),
		}
	}

	return cases
}

func digestOf(agent string, c suite.Case) string {
	c.Name = ""
	encoded, _ := kv.Marshal(c) // All its types encode.

	return digest(agent + "\n" + string(encoded))
}

// Case returns the case with an id. The file may be nil.
func (f *File) Case(id string) (Case, bool) {
	if f == nil {
		return Case{}, false
	}

	if i := slices.IndexFunc(f.Cases, func(c Case) bool { return c.ID == id }); i >= 0 {
		return f.Cases[i], true
	}

	return Case{}, false
}

// Title returns the last part of a path, without the extension of a suite.
func Title(name string) string {
	base := path.Base(name)
	if workspace.IsYAML(base) {
		return strings.TrimSuffix(base, path.Ext(base))
	}

	return base
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
