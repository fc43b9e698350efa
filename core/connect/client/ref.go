package client

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// Ref is where a card comes from. Exactly one field is set.
type Ref struct {
	URL    string `json:"url,omitempty"`
	File   string `json:"file,omitempty"`
	Pasted string `json:"-"`

	// typed is the URL as it was given, if that held credentials.
	typed string
}

// Home names the agent for its credentials.
func (r Ref) Home() string {
	if address, err := url.Parse(r.URL); err == nil && r.URL != "" {
		return auth.HomeOf(address)
	}
	return "file:" + r.File
}

// Credentials returns those that were taken out of its URL.
func (r Ref) Credentials() []auth.Credential {
	typed, _ := url.Parse(r.typed) // It has been read before.
	_, found := auth.ExtractCredentials(typed)
	return found
}

// CarryRef puts the credentials that came in a reference to use.
func (c *Client) CarryRef(ctx context.Context, ref Ref, keep bool) error {
	typed, _ := url.Parse(ref.typed) // It has been read before.
	return c.Carry(ctx, ref.Home(), typed, keep)
}

// Settle keeps any credentials that came in a reference's URL, and returns the reference as it is to be saved.
func (c *Client) Settle(ctx context.Context, ref Ref) (Ref, error) {
	return Ref{URL: ref.URL, File: ref.File}, c.CarryRef(ctx, ref, true)
}

func (r Ref) String() string { return cmp.Or(r.URL, r.File, "pasted JSON") }

const refHint = "Give a host such as localhost:8080, a URL, or the path of a card file."

// Unfenced takes off the code fence that text has when it is copied from a chat or a README. Its lines keep their numbers.
func Unfenced(text string) string {
	if fenced, isFenced := strings.CutPrefix(strings.TrimSpace(text), "```"); isFenced {
		return strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	return text
}

// ParseRef reads what a person typed or pasted: a host, a URL, a file's path, or the card itself.
func ParseRef(text string) (Ref, error) {
	text = strings.TrimSpace(Unfenced(strings.TrimPrefix(text, "\ufeff")))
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

	address, err := parseTyped(text)
	if err != nil {
		return Ref{}, err
	}
	if plain, found := auth.ExtractCredentials(address); found != nil {
		return Ref{URL: plain.String(), typed: address.String()}, nil
	}

	return Ref{URL: address.String()}, nil
}

// LocalPath reads the path of a file as it was typed or pasted.
func LocalPath(text string) string {
	path, _ := asPath(strings.Trim(text, `"'`))
	absolute, _ := filepath.Abs(path) // Reading it will say what is wrong.
	return absolute
}

func asPath(text string) (path string, isFile bool) {
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		path = address.Path
		if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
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
	address, err := parseTyped(text)
	if err == nil && address.User != nil {
		return nil, fault.New(fault.Usage, "The address holds a user name or password").WithHint("Leave it out, and sign in with Basic.")
	}
	return address, err
}

func parseTyped(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	spelt := text
	if !strings.Contains(text, "://") {
		spelt = "//" + text
	}

	address, err := url.Parse(spelt)
	bad := func(why string) error {
		if _, host, hasUser := strings.Cut(text, "@"); hasUser {
			text = "…@" + host
			why = "escape any / ? # or space in its password"
		}
		return fault.New(fault.Usage, "%q is not an address: %s", human.Line(secret.Mask(nil).URL(text), 200), why).WithHint(refHint)
	}

	if parse, ok := errors.AsType[*url.Error](err); ok {
		return nil, bad(parse.Err.Error())
	}

	if port, _ := strconv.Atoi(address.Port()); port > 65535 {
		return nil, bad("a port is at most 65535")
	}
	if address.Hostname() == "" {
		return nil, bad("it has no host")
	}

	address.Scheme = cmp.Or(address.Scheme, card.SchemeFor(address.Hostname()))
	if address.Scheme != "http" && address.Scheme != "https" {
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
