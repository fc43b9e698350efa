package client

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
)

const refHint = "Give a host such as localhost:8080, a URL, or the path of a card file."

// Ref is where a card comes from. Exactly one of URL, File and Pasted is set.
type Ref struct {
	URL    string `json:"url,omitempty"`
	File   string `json:"file,omitempty"`
	Pasted string `json:"-"`
	// Alias is set for an agent that a workspace names.
	Alias Alias `json:"alias,omitzero"`
	// Account is set for the pasted card of a saved agent, which has no address to derive its account from.
	Account string `json:"-"`

	// originalURL is the URL as it was given, if that held credentials.
	originalURL string
}

// Alias is an agent's name in a workspace, with the environment that gave it its address.
// Each has a sign-in of its own, even if it shares its address with another.
type Alias struct {
	Name        string `json:"name"`
	Environment string `json:"environment,omitempty"`
}

// fragment returns what sets the alias's account apart from that of the plain address.
func (a Alias) fragment() string {
	switch {
	case a.Name == "":
		return ""
	case a.Environment == "":
		return "#" + url.QueryEscape(a.Name)
	default:
		return "#" + url.QueryEscape(a.Name) + "@" + url.QueryEscape(a.Environment)
	}
}

// AccountID selects the agent's credentials.
func (r Ref) AccountID() string {
	if address, err := url.Parse(r.URL); err == nil && r.URL != "" {
		return auth.AccountIDOf(address) + r.Alias.fragment()
	}

	return cmp.Or(r.Account, "file:"+r.File+r.Alias.fragment())
}

// Origin returns the origin of the URL, or "" if there is none.
func (r Ref) Origin() string {
	address, err := url.Parse(r.URL)
	if err != nil || r.URL == "" {
		return ""
	}

	return origin.Of(address)
}

// Credentials returns the credentials that were taken out of the URL.
func (r Ref) Credentials() []auth.Credential {
	original, _ := url.Parse(r.originalURL) // It has been parsed before.
	_, credentials := auth.ExtractCredentials(original)

	return credentials
}

func (r Ref) String() string { return cmp.Or(r.URL, r.File, "pasted JSON") }

// TrimCodeFence takes off the code fence that text has when it is copied from a chat or a README.
// Its lines keep their numbers.
func TrimCodeFence(text string) string {
	code, isFenced := strings.CutPrefix(strings.TrimSpace(text), "```")
	if !isFenced {
		return text
	}

	code = strings.TrimPrefix(code, "json")
	return strings.TrimSuffix(code, "```")
}

// ParseRef parses what a person typed or pasted: a host, a URL, a path, or the card itself.
// A path that exists is never a host, and a folder that has one card stands for that card.
func ParseRef(text string) (Ref, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.TrimSpace(TrimCodeFence(text))
	if strings.HasPrefix(text, "{") {
		return Ref{Pasted: text}, nil
	}

	text = strings.Trim(text, `"'<>`) // As copied from a file manager or an e-mail.
	if text == "" {
		return Ref{}, fault.New(fault.Usage, "No agent was given").WithHint(refHint)
	}

	if path, isFile := parsePath(text); isFile {
		absolute, err := filepath.Abs(path)
		return Ref{File: cardFileOf(absolute)}, err
	}

	address, err := parseAddress(auth.ExpandRuntimeARN(text))
	if err != nil {
		return Ref{}, err
	}

	plain, credentials := auth.ExtractCredentials(address)
	if len(credentials) > 0 {
		return Ref{URL: plain.String(), originalURL: address.String()}, nil
	}

	return Ref{URL: address.String()}, nil
}

// ParseRefIn is ParseRef for text from a file in a folder, to which a path is relative if it exists there.
func ParseRefIn(folder, text string) (Ref, error) {
	text = strings.TrimSpace(text)
	if !filepath.IsAbs(text) && IsPathIn(folder, text) {
		text = filepath.Join(folder, text)
	}

	return ParseRef(text)
}

// LocalPath returns the absolute path of a file, given as it was typed or pasted.
func LocalPath(text string) string {
	path, _ := parsePath(strings.Trim(text, `"'`))
	absolute, _ := filepath.Abs(path) // Reading the file will say what is wrong.

	return absolute
}

// parsePath returns a text as a path, and reports whether it is meant as one rather than as an address.
func parsePath(text string) (path string, isFile bool) {
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		withoutSlash := strings.TrimPrefix(address.Path, "/")
		if filepath.VolumeName(withoutSlash) != "" { // As in file:///C:/card.json.
			return address.Path[1:], true
		}
		return address.Path, true
	}

	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest), true
	}

	if IsPathIn("", text) {
		return text, true
	}

	// A mistyped file name must not be looked up as a host.
	return text, looksLikeFileName(text)
}

func looksLikeFileName(text string) bool {
	if filepath.IsAbs(text) || strings.HasPrefix(text, ".") {
		return true
	}

	first, _, hasSlash := strings.Cut(filepath.ToSlash(text), "/")
	startsWithHost := hasSlash && looksLikeHost(first)

	return strings.HasSuffix(strings.ToLower(text), ".json") && !startsWithHost
}

func readCardFile(path string) ([]byte, error) {
	path = cardFileOf(path) // A catalog's entry does not come through ParseRef.
	if isFolder(path) {
		return nil, folderFault(path)
	}

	data, err := limit.Document.ReadFile(path)
	if _, isTooLarge := errors.AsType[*limit.Error](err); isTooLarge {
		return nil, fault.New(fault.CardInvalid, "%s is %v", path, err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.New(fault.CardNotFound, "Cannot read %s: %v", path, pathErr.Err).WithHint(refHint)
	}

	return data, err
}
