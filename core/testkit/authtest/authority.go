package authtest

import (
	"cmp"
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
	// CA, Certificate and Key are the paths of PEM files. The last two are the client's.
	CA, Certificate, Key string

	root, server tls.Certificate
}

// NewAuthority makes one whose server is 127.0.0.1 and agent.test.
func NewAuthority(t testing.TB) *Authority {
	t.Helper()
	a := &Authority{root: issue(t, x509.Certificate{Subject: pkix.Name{CommonName: rand.Text()}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}, tls.Certificate{})}
	a.server = issue(t, x509.Certificate{DNSNames: []string{"agent.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}, a.root)
	client := issue(t, x509.Certificate{Subject: pkix.Name{CommonName: "tester"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}, a.root)
	key, _ := x509.MarshalPKCS8PrivateKey(client.PrivateKey) // It is of a known kind.
	write := func(kind string, der []byte) string {
		return File(t, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	a.CA = write("CERTIFICATE", a.root.Leaf.Raw)
	a.Certificate = write("CERTIFICATE", client.Leaf.Raw)
	a.Key = write("PRIVATE KEY", key)
	return a
}

// Server returns the settings of a server that treats clients' certificates in a way.
func (a *Authority) Server(clients tls.ClientAuthType) *tls.Config {
	pool := x509.NewCertPool()
	pool.AddCert(a.root.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{a.server}, ClientCAs: pool, ClientAuth: clients}
}

// issue signs a certificate, with its own key if the issuer is empty.
func issue(t testing.TB, template x509.Certificate, issuer tls.Certificate) tls.Certificate {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // It cannot fail.
	if issuer.Leaf == nil {
		issuer.PrivateKey = key
	}

	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, &template, cmp.Or(issuer.Leaf, &template), key.Public(), issuer.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}

	leaf, _ := x509.ParseCertificate(der) // It has just been written.
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

// File writes a file that lasts as long as the test, and returns its path.
func File(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns what a file holds.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
