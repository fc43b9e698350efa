package catalog

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
)

// provenance is where a catalog came from, which decides what its entries may name. It is zero for pasted text.
type provenance struct {
	url    *url.URL
	file   string
	public bool
}

const trustHint = " To trust the catalog, save it to a file and import that."

// resolve reads an entry's URL. Lifted is set if it held credentials.
func (p provenance) resolve(spelt string) (ref client.Ref, lifted bool, why *skip) {
	address, err := url.Parse(spelt)
	switch {
	case spelt == "":
		return ref, false, &skip{Invalid, "It has neither a url nor data."}
	case err != nil:
		return ref, false, &skip{Invalid, "Its url is not an address."}
	case p.url != nil:
		address = p.url.ResolveReference(address)
	case address.Scheme != "":
	case p.file != "" && address.Host == "" && filepath.IsLocal(filepath.FromSlash(address.Path)):
		return client.Ref{File: filepath.Join(filepath.Dir(p.file), filepath.FromSlash(address.Path))}, false, nil
	case p.file != "":
		return ref, false, &skip{NotHTTP, "Its url is a path outside the catalog's folder."}
	default:
		return ref, false, &skip{NotHTTP, "Its url is relative, and pasted text has no address."}
	}

	if address.Scheme != "http" && address.Scheme != "https" {
		return ref, false, &skip{NotHTTP, "Its url starts with " + human.Line(address.Scheme, 20) + ":, not with http or https."}
	}
	if address.Host == "" {
		return ref, false, &skip{Invalid, "Its url has no host."}
	}

	plain, credentials := auth.ExtractCredentials(address)
	plain, err = client.ParseURL(plain.String())
	if err != nil {
		return ref, false, &skip{Invalid, err.Error() + "."}
	}

	return client.Ref{URL: plain.String()}, credentials != nil, p.refusal(plain)
}

// refusal is nil unless a public catalog names an address that is plainly private.
func (p provenance) refusal(address *url.URL) *skip {
	if p.public && client.LooksPrivate(address) {
		return &skip{Private, "A public catalog may not name the private address " + address.Host + "." + trustHint}
	}
	return nil
}

// placeOf spells a reference so that two of one document compare equal.
func placeOf(ref client.Ref) string {
	if address, err := url.Parse(ref.URL); err == nil && ref.URL != "" {
		return origin.Of(address) + address.RequestURI()
	}
	return ref.File
}

// withoutCredentials takes them out of a text that is a URL. Any other comes back as it is.
func withoutCredentials(text string) string {
	if !strings.Contains(text, "://") || !strings.ContainsAny(text, "@?") {
		return text
	}

	address, err := url.Parse(text)
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss", "grpc", "grpcs"}, address.Scheme) {
		return text
	}
	if plain, _ := auth.ExtractCredentials(address); address.User != nil || plain.RawQuery != address.RawQuery {
		return plain.String()
	}

	return text
}
