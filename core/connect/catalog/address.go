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

const trustHint = "To trust the catalog, save it to a file and import that."

// source is where a catalog came from, which decides what its entries may refer to. It is zero for pasted text.
type source struct {
	url    *url.URL
	file   string
	public bool
}

func (s source) ref() client.Ref {
	if s.url != nil {
		return client.Ref{URL: s.url.String()}
	}

	return client.Ref{File: s.file}
}

// resolve turns an entry's URL into a reference, without any credentials that the URL held.
func (s source) resolve(rawURL string) (ref client.Ref, hadCredentials bool, rejected *rejection) {
	if rawURL == "" {
		return client.Ref{}, false, reject(Invalid, "It has neither a url nor data.")
	}

	address, err := url.Parse(rawURL)
	if err != nil {
		return client.Ref{}, false, reject(Invalid, "Its url is not an address.")
	}

	if s.url != nil {
		address = s.url.ResolveReference(address)
	} else if address.Scheme == "" {
		ref, rejected = s.resolveFile(address)
		return ref, false, rejected
	}

	if address.Scheme != "http" && address.Scheme != "https" {
		note := "Its url starts with " + human.Line(address.Scheme, 20) + ":, not with http or https."
		return client.Ref{}, false, reject(NotHTTP, note)
	}
	if address.Host == "" {
		return client.Ref{}, false, reject(Invalid, "Its url has no host.")
	}

	plain, credentials := auth.ExtractCredentials(address)
	plain, err = client.ParseURL(plain.String())
	if err != nil {
		return client.Ref{}, false, reject(Invalid, err.Error()+".")
	}

	return client.Ref{URL: plain.String()}, len(credentials) > 0, s.rejectIfPrivate(plain)
}

// resolveFile resolves a relative URL in a catalog that has no URL of its own.
func (s source) resolveFile(address *url.URL) (client.Ref, *rejection) {
	if s.file == "" {
		return client.Ref{}, reject(NotHTTP, "Its url is relative, and pasted text has no address.")
	}

	path := filepath.FromSlash(address.Path)
	if address.Host != "" || !filepath.IsLocal(path) {
		return client.Ref{}, reject(NotHTTP, "Its url is a path outside the catalog's folder.")
	}

	return client.Ref{File: filepath.Join(filepath.Dir(s.file), path)}, nil
}

// rejectIfPrivate returns nil unless a public catalog names an address that is plainly private.
func (s source) rejectIfPrivate(address *url.URL) *rejection {
	if !s.public || !client.LooksPrivate(address) {
		return nil
	}

	return reject(Private, "A public catalog may not name the private address "+address.Host+". "+trustHint)
}

// refKey returns a key that is the same for all references to one document.
func refKey(ref client.Ref) string {
	if address, err := url.Parse(ref.URL); err == nil && ref.URL != "" {
		return origin.Of(address) + address.RequestURI()
	}

	return ref.File
}

var endpointSchemes = []string{"http", "https", "ws", "wss", "grpc", "grpcs"}

// withoutCredentials takes the credentials out of a text that is a URL. Any other text is returned as it is.
func withoutCredentials(text string) string {
	if !strings.Contains(text, "://") || !strings.ContainsAny(text, "@?") {
		return text
	}

	address, err := url.Parse(text)
	if err != nil || !slices.Contains(endpointSchemes, address.Scheme) {
		return text
	}

	plain, _ := auth.ExtractCredentials(address)
	if address.User == nil && plain.RawQuery == address.RawQuery {
		return text
	}

	return plain.String()
}
