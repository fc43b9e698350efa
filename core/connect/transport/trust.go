package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Trust is one agent's TLS settings. Its files are PEM, and are read anew by each process.
type Trust struct {
	// CA is trusted besides the system's authorities.
	CA string `json:"ca,omitempty"`
	// Certificate is ours, for mutual TLS. Key is empty if it is in the same file.
	Certificate string `json:"certificate,omitempty"`
	Key         string `json:"key,omitempty"`
	Insecure    bool   `json:"insecure,omitempty"`
}

// Trusting returns a client like this one, with other TLS settings and connections of its own.
func (c *Client) Trusting(trust Trust) (*Client, error) {
	config := &tls.Config{InsecureSkipVerify: trust.Insecure, GetClientCertificate: offering(new(tls.Certificate))}
	if trust.CA != "" {
		authorities, err := readPEM(trust.CA)
		if err != nil {
			return nil, err
		}

		system, _ := x509.SystemCertPool() // Without it, there is still the user's.
		config.RootCAs = cmp.Or(system, x509.NewCertPool())
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fault.New(fault.Usage, "%s holds no certificate", trust.CA)
		}
	}

	if trust.Certificate == "" && trust.Key != "" {
		return nil, fault.New(fault.Usage, "A client's key needs its certificate").WithHint("If one file holds both, give it as the certificate.")
	}

	if trust.Certificate != "" {
		certificate, err := readPEM(trust.Certificate)
		key, keyErr := readPEM(cmp.Or(trust.Key, trust.Certificate))
		if err = cmp.Or(err, keyErr); err != nil {
			return nil, err
		}

		pair, err := tls.X509KeyPair(certificate, key)
		switch {
		case strings.Contains(string(key), "ENCRYPTED"):
			return nil, fault.New(fault.Usage, "The client's key has a passphrase").WithHint("Write a copy without it: openssl pkey -in KEY -out plain.key")
		case trust.Key == "" && !strings.Contains(string(key), "PRIVATE KEY"):
			return nil, fault.New(fault.Usage, "%s has no key in it", trust.Certificate).WithHint("Give the key's file too.")
		case err != nil:
			return nil, fault.New(fault.Usage, "The client certificate and its key cannot be used: %s", strings.TrimPrefix(err.Error(), "tls: "))
		}

		// It is offered even if the server names other authorities, so that the server says what is wrong.
		config.GetClientCertificate = offering(&pair)
	}

	return newClient(c.userAgent, direct, true, config), nil
}

// lineBreak takes in the indentation and the \n of a PEM that was copied out of YAML or JSON.
var lineBreak = regexp.MustCompile(`(?:[\s\x{a0}\x{feff}"]*(?:[\r\n]|\\[rn]))+[\s\x{a0}\x{feff}"]*`)

type askedKey struct{}

// noteAsking returns a context that tells whether a server has asked for a client certificate.
func noteAsking(ctx context.Context) (context.Context, *atomic.Bool) {
	asked := new(atomic.Bool)
	return context.WithValue(ctx, askedKey{}, asked), asked
}

// offering answers a server that asks for a certificate. An empty one is none.
func offering(certificate *tls.Certificate) func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	return func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if asked, _ := request.Context().Value(askedKey{}).(*atomic.Bool); asked != nil {
			asked.Store(true)
		}
		return certificate, nil
	}
}

// explainAsked words the failure of a connection on which a certificate was asked for. A server that
// refuses it says so only after the handshake, and its word is often lost as it hangs up.
func explainAsked(address *url.URL, err error, mayHaveGone bool) *fault.Fault {
	why := Explain(address, err)
	switch text := err.Error(); {
	case why.Code != fault.Interrupted && why.Code != fault.Unreachable:
	case strings.Contains(text, "tls: handshake failure"), strings.Contains(text, "conn could not be established"), why.Code == fault.Interrupted && !mayHaveGone:
		return wantsCertificate(address.Host, "it refused the connection")
	case why.Code == fault.Interrupted: // The certificate may have been optional.
		why.Hint = "It asked for a client certificate, and may want one that it trusts."
	}
	return why
}

// MayWantCertificate reports whether a client certificate may be the way past a fault.
func MayWantCertificate(why *fault.Fault) bool {
	return why.Code != fault.Usage && strings.Contains(why.Message+why.Hint, "a client certificate")
}

func wantsCertificate(host, sign string) *fault.Fault {
	return fault.New(fault.SignInNeeded, "%s wants a client certificate that it trusts (%s)", host, sign)
}

func readPEM(path string) ([]byte, error) {
	data, err := limit.Document.ReadFile(path)
	if err != nil {
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", path, cmp.Or(errors.Unwrap(err), err))
	}
	if len(data) == 0 {
		return nil, fault.New(fault.Usage, "%s is empty", path)
	}
	if text, _ := jsondoc.FileText(data); strings.Contains(text, "-----BEGIN") {
		return []byte(lineBreak.ReplaceAllString("\n"+text+"\n", "\n")), nil
	}

	return nil, fault.New(fault.Usage, "%s is not a PEM file", path).
		WithHint("Convert a .p12 or .pfx with `openssl pkcs12 -nodes -in FILE`, and a .cer or .der with `openssl x509 -inform der -in FILE`.")
}
