package transport

import (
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

// TLSSettings is one agent's TLS settings. Its files are PEM, and each process reads them again.
type TLSSettings struct {
	// CA is trusted besides the system's authorities.
	CA string `json:"ca,omitempty"`
	// Certificate is the client's, for mutual TLS.
	Certificate string `json:"certificate,omitempty"`
	// Key is empty if the key is in the certificate's file.
	Key      string `json:"key,omitempty"`
	Insecure bool   `json:"insecure,omitempty"`
}

// WithTLS returns a client like this one, with other TLS settings and connections of its own.
func (c *Client) WithTLS(settings TLSSettings) (*Client, error) {
	config := newTLSConfig()
	config.InsecureSkipVerify = settings.Insecure

	if settings.CA != "" {
		pool, err := loadRootCAs(settings.CA)
		if err != nil {
			return nil, err
		}

		config.RootCAs = pool
	}

	if settings.Certificate == "" && settings.Key != "" {
		return nil, fault.New(fault.Usage, "A client's key needs its certificate").
			WithHint("If one file holds both, give it as the certificate.")
	}

	if settings.Certificate != "" {
		certificate, err := loadClientCertificate(settings)
		if err != nil {
			return nil, err
		}

		// It is offered even if the server names other authorities, so that the server says what is wrong.
		config.GetClientCertificate = offerCertificate(certificate)
	}

	return newProxiedClient(c.userAgent, config), nil
}

// newTLSConfig returns a config that has no client certificate, and notes when a server asks for one.
func newTLSConfig() *tls.Config {
	return &tls.Config{GetClientCertificate: offerCertificate(new(tls.Certificate))}
}

// loadRootCAs returns the system's authorities together with those in a file.
func loadRootCAs(path string) (*x509.CertPool, error) {
	authorities, err := readPEM(path)
	if err != nil {
		return nil, err
	}

	pool, _ := x509.SystemCertPool() // Without the system's authorities, the user's still work.
	if pool == nil {
		pool = x509.NewCertPool()
	}

	if !pool.AppendCertsFromPEM(authorities) {
		return nil, fault.New(fault.Usage, "%s holds no certificate", path)
	}

	return pool, nil
}

func loadClientCertificate(settings TLSSettings) (*tls.Certificate, error) {
	certificate, err := readPEM(settings.Certificate)
	if err != nil {
		return nil, err
	}

	key := certificate
	if settings.Key != "" {
		key, err = readPEM(settings.Key)
		if err != nil {
			return nil, err
		}
	}

	if strings.Contains(string(key), "ENCRYPTED") {
		return nil, fault.New(fault.Usage, "The client's key has a passphrase").
			WithHint("Write a copy without it: openssl pkey -in KEY -out plain.key")
	}
	if settings.Key == "" && !strings.Contains(string(key), "PRIVATE KEY") {
		return nil, fault.New(fault.Usage, "%s has no key in it", settings.Certificate).
			WithHint("Give the key's file too.")
	}

	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), "tls: ")
		return nil, fault.New(fault.Usage, "The client certificate and its key cannot be used: %s", reason)
	}

	return &pair, nil
}

// pemLineBreak matches a line break, including the indentation and the \n of a PEM copied out of YAML or JSON.
var pemLineBreak = regexp.MustCompile(`(?:[\s\x{a0}\x{feff}"]*(?:[\r\n]|\\[rn]))+[\s\x{a0}\x{feff}"]*`)

const convertToPEMHint = "Convert a .p12 or .pfx with `openssl pkcs12 -nodes -in FILE`, " +
	"and a .cer or .der with `openssl x509 -inform der -in FILE`."

func readPEM(path string) ([]byte, error) {
	data, err := limit.Document.ReadFile(path)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", path, err)
	}
	if len(data) == 0 {
		return nil, fault.New(fault.Usage, "%s is empty", path)
	}

	text, _ := jsondoc.DecodeText(data)
	if !strings.Contains(text, "-----BEGIN") {
		return nil, fault.New(fault.Usage, "%s is not a PEM file", path).WithHint(convertToPEMHint)
	}

	return []byte(pemLineBreak.ReplaceAllString("\n"+text+"\n", "\n")), nil
}

type certificateRequestedKey struct{}

// trackCertificateRequest returns a context, and a flag that is set if a server asks for a client certificate.
func trackCertificateRequest(ctx context.Context) (context.Context, *atomic.Bool) {
	requested := new(atomic.Bool)
	return context.WithValue(ctx, certificateRequestedKey{}, requested), requested
}

// offerCertificate answers a server that asks for a client certificate. An empty certificate means none.
func offerCertificate(certificate *tls.Certificate) func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	return func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		requested, _ := request.Context().Value(certificateRequestedKey{}).(*atomic.Bool)
		if requested != nil {
			requested.Store(true)
		}

		return certificate, nil
	}
}

// explainAfterCertificateRequest is Explain for a connection whose server asked for a client certificate.
// A server that rejects the certificate says so only after the handshake, and its alert is often lost as it
// closes the connection. MayHaveSent is set if a message may have reached the agent.
func explainAfterCertificateRequest(address *url.URL, err error, mayHaveSent bool) *fault.Fault {
	failure := Explain(address, err)
	interrupted := failure.Code == fault.Interrupted
	if !interrupted && failure.Code != fault.Unreachable {
		return failure
	}

	handshakeFailed := strings.Contains(err.Error(), "tls: handshake failure") ||
		strings.Contains(err.Error(), "conn could not be established")
	if handshakeFailed || (interrupted && !mayHaveSent) {
		return certificateRequired(address.Host, "it refused the connection")
	}

	if interrupted { // The certificate may have been optional.
		failure.Hint = "It asked for a client certificate, and may want one that it trusts."
	}

	return failure
}

// MayWantCertificate reports whether a client certificate might fix a fault.
func MayWantCertificate(failure *fault.Fault) bool {
	const mention = "a client certificate"

	if failure.Code == fault.Usage {
		return false
	}

	return strings.Contains(failure.Message, mention) || strings.Contains(failure.Hint, mention)
}

func certificateRequired(host, evidence string) *fault.Fault {
	return fault.New(fault.SignInNeeded, "%s wants a client certificate that it trusts (%s)", host, evidence)
}
