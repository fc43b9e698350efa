// Package snippet writes a prepared request as a program that sends it: in Python, JavaScript or Go on the official
// SDK, or as an `a2adesk send` line. It does no I/O. The code reads each secret from the environment.
package snippet

import (
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/request"
)

// Language is what a program is written in. A code fence knows it by the same name.
type Language string

// The languages.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Go         Language = "go"
	Shell      Language = "shell"
)

// Languages lists them in the order in which they are offered.
var Languages = []Language{Python, JavaScript, Go, Shell}

var shortNames = map[string]Language{
	"py":     Python,
	"js":     JavaScript,
	"node":   JavaScript,
	"golang": Go,
	"sh":     Shell,
	"bash":   Shell,
}

// ParseLanguage reads a language's name as it was typed.
func ParseLanguage(text string) (Language, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if language, isShort := shortNames[name]; isShort {
		return language, nil
	}
	if slices.Contains(Languages, Language(name)) {
		return Language(name), nil
	}

	return "", errors.New("use python, javascript, go or shell")
}

// Title returns the language's name as people write it.
func (l Language) Title() string {
	switch l {
	case Python:
		return "Python"
	case JavaScript:
		return "JavaScript"
	case Go:
		return "Go"
	default:
		return "Shell"
	}
}

// FileName returns the name under which a program is meant to be saved.
func (l Language) FileName() string {
	switch l {
	case Python:
		return "send.py"
	case JavaScript:
		return "send.mjs"
	case Go:
		return "main.go"
	default:
		return "send.sh"
	}
}

// Source is a request with all else that a send would use. It may hold secrets.
type Source struct {
	// Prepared is from a request that was expanded with StandIns, or is a masked copy from the store.
	request.Prepared
	// Alternatives are the card's interfaces, for when an SDK cannot use the setup's.
	Alternatives []client.Target
	// Paths has the absolute path of each file part, in order. One that is empty or missing is asked for.
	Paths []string
	// Profile is the sign-in. Its secrets are never read.
	Profile auth.Profile
	// Headers are those whose values are known, such as a workspace's. The profile overrides them.
	Headers []Header
	// Mask has the secrets that are known besides the request's own.
	Mask secret.Mask
	// MaySendSecrets reports whether the workspace's secrets may go to an origin. It is needed with StandIns.
	MaySendSecrets func(origin string) bool
	// Notes say what else the reader should know.
	Notes []string
}

// Header goes with the request. Its value may hold a secret, or a stand-in for one.
type Header struct {
	Name  string
	Value string
}

// Program is code that sends a request, and prints the answer.
type Program struct {
	Language Language `json:"language"`
	Code     string   `json:"code"`
	// Variables must be set before it is run.
	Variables []Variable `json:"variables,omitempty"`
	// Notes say how it differs from a send. Its first comment has them too.
	Notes []string `json:"notes,omitempty"`
}

// Variable is an environment variable that a program reads.
type Variable struct {
	Name    string `json:"name"`
	Purpose string `json:"purpose"`
}

// Write returns the program for a request, or says why the language cannot send it.
func Write(source Source, language Language) (Program, error) {
	p, err := newPlan(source, language)
	if err != nil {
		return Program{}, err
	}

	var code string
	switch language {
	case Python:
		code, err = writePython(p)
	case JavaScript:
		code, err = writeJavaScript(p)
	case Go:
		code, err = writeGo(p)
	case Shell:
		code, err = writeShell(p)
	}
	if err != nil {
		return Program{}, err
	}

	return Program{Language: language, Code: code, Variables: p.secrets.variables, Notes: p.notes}, nil
}
