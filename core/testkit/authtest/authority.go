package authtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Authority is a private certificate authority, with a server's certificate and a client's.
type Authority struct {
	// CA is the path of the authority's PEM file.
	CA string
	// Certificate and Key are the paths of the client's PEM files.
	Certificate string
	Key         string

	root   tls.Certificate
	server tls.Certificate
}

// NewAuthority makes an authority whose server certificate is for 127.0.0.1 and agent.test.
func NewAuthority(t testing.TB) *Authority {
	t.Helper()

	root := issue(t, nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: rand.Text()},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})
	server := issue(t, &root, &x509.Certificate{
		DNSNames:    []string{"agent.test"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	})
	client := issue(t, &root, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "tester"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	clientKey, _ := x509.MarshalPKCS8PrivateKey(client.PrivateKey) // It is of a known kind.

	return &Authority{
		CA:          writePEM(t, "CERTIFICATE", root.Leaf.Raw),
		Certificate: writePEM(t, "CERTIFICATE", client.Leaf.Raw),
		Key:         writePEM(t, "PRIVATE KEY", clientKey),
		root:        root,
		server:      server,
	}
}

// Server returns the TLS config of a server with a policy for client certificates.
func (a *Authority) Server(clientAuth tls.ClientAuthType) *tls.Config {
	pool := x509.NewCertPool()
	pool.AddCert(a.root.Leaf)

	return &tls.Config{Certificates: []tls.Certificate{a.server}, ClientCAs: pool, ClientAuth: clientAuth}
}

// issue makes a certificate with a new key. It is self-signed if the issuer is nil.
func issue(t testing.TB, issuer *tls.Certificate, template *x509.Certificate) tls.Certificate {
	t.Helper()

	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // It cannot fail.
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}

	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(time.Hour)

	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}

	leaf, _ := x509.ParseCertificate(der) // It has just been written.
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func writePEM(t testing.TB, blockType string, der []byte) string {
	t.Helper()

	data := pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der})
	return WriteFile(t, string(data))
}

// WriteFile writes a file that lasts as long as the test, and returns its path.
func WriteFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}

// ReadFile returns what a file holds.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	return string(data)
}
