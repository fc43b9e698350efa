package client

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"a2adesk/core/card"
	"a2adesk/core/fault"
	"a2adesk/core/human"
	"a2adesk/core/limit"
)

// Ref is where a card comes from. Exactly one field is set.
type Ref struct {
	URL    string `json:"url,omitempty"`
	File   string `json:"file,omitempty"`
	Pasted string `json:"-"`
}

func (r Ref) String() string { return cmp.Or(r.URL, r.File, "pasted JSON") }

const refHint = "Give a host such as localhost:8080, a URL, or the path of a card file."

// ParseRef reads what a person typed or pasted: a host, a URL, a file's path, or the card itself.
func ParseRef(text string) (Ref, error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	if fenced, isFenced := strings.CutPrefix(text, "```"); isFenced { // As copied from a chat or a README.
		text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```"))
	}
	if strings.HasPrefix(text, "{") {
		return Ref{Pasted: text}, nil
	}
	text = strings.Trim(text, `"'<>`) // As copied from a file manager or an e-mail.
	if text == "" {
		return Ref{}, fault.New(fault.Usage, "No agent was given").WithHint(refHint)
	}
	if path, isFile := asPath(text); isFile {
		absolute, err := filepath.Abs(path)
		return Ref{File: absolute}, err
	}
	address, err := ParseURL(text)
	if err != nil {
		return Ref{}, err
	}
	return Ref{URL: address.String()}, nil
}

func asPath(text string) (path string, isFile bool) {
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		if path = address.Path; filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
			path = path[1:]
		}
		return path, true
	}
	if rest, ok := strings.CutPrefix(text, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest), true
	}
	if info, err := os.Stat(text); err == nil && !info.IsDir() {
		return text, true
	}
	// A mistyped file name must not be looked up as a host.
	first, _, nested := strings.Cut(filepath.ToSlash(text), "/")
	looksLikeHost := nested && (strings.ContainsAny(first, ".:") || first == "localhost")
	return text, filepath.IsAbs(text) || strings.HasPrefix(text, ".") || strings.HasSuffix(strings.ToLower(text), ".json") && !looksLikeHost
}

// ParseURL reads an http or https address, of which the scheme may be left out.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	spelt := text
	if !strings.Contains(text, "://") {
		spelt = "//" + text
	}
	address, err := url.Parse(spelt)
	bad := func(why string) error {
		return fault.New(fault.Usage, "%q is not an address: %s", human.Line(text, 200), why).WithHint(refHint)
	}
	if parse, ok := errors.AsType[*url.Error](err); ok {
		return nil, bad(parse.Err.Error())
	}
	if address.User != nil { // It would be stored, and shown, with the agent.
		return nil, fault.New(fault.Usage, "The address holds a user name or password").WithHint("Leave it out; this version cannot sign in.")
	}
	if port, _ := strconv.Atoi(address.Port()); port > 65535 {
		return nil, bad("a port is at most 65535")
	}
	if address.Hostname() == "" {
		return nil, bad("it has no host")
	}
	if address.Scheme = cmp.Or(address.Scheme, card.SchemeFor(address.Hostname())); address.Scheme != "http" && address.Scheme != "https" {
		return nil, bad("it must start with http:// or https://")
	}
	address.Fragment = ""
	return address, nil
}

func readCardFile(path string) ([]byte, error) {
	data, err := limit.Document.ReadFile(path)
	if _, tooLarge := errors.AsType[*limit.Error](err); tooLarge {
		return nil, fault.New(fault.CardInvalid, "%s is %v", path, err)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.New(fault.CardNotFound, "Cannot read %s: %v", path, pathError.Err).WithHint(refHint)
	}
	return data, err
}
