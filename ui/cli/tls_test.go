package cli_test

import (
	"crypto/tls"
	"net/http"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/testkit/authtest"
)

func TestAPrivateAuthorityAndSkippedChecksArePerAgent(test *testing.T) {
	t := newTerminal(test)
	authority := authtest.NewAuthority(test)
	options := authtest.Options{TLS: authority.Server(tls.NoClientCert)}
	agent := authtest.Start(t, options).URL
	other := authtest.Start(t, options).URL
	file := authtest.WriteFile(t, t.run("card", "get", "-a", agent, "--ca-cert", authority.CA).stdout)
	const warning = "is not checked, so anyone"
	t.onEveryBinding(3, "is not trusted|--ca-cert", "-a", file)
	t.onEveryBinding(3, "is not trusted", "-a", file, "--ca-cert", authtest.NewAuthority(t).CA)
	t.onEveryBinding(0, completed, "-a", agent, "--ca-cert", authority.CA)
	t.onEveryBinding(0, completed+"|"+warning, "-a", agent, "--insecure")

	t.expect(0, warning+"|Certificate checks: off", "auth", "login", "-a", agent, "--insecure")
	t.onEveryBinding(0, completed+"|"+warning, "-a", agent)

	for _, command := range [][]string{{"card", "get"}, {"task", "list"}, {"auth", "status"}} {
		t.expect(0, warning, append(command, "-a", agent, "-o", "json")...)
	}

	t.expect(3, "is not trusted", "send", "task", "-a", other)
	tokenURL := authtest.StartProvider(t).URL + "/token"
	t.expect(0, warning, "auth", "login", "-a", other, "--insecure",
		"--token-url", tokenURL, "--client-id", "me", "--client-secret", authtest.ClientSecret)
}

func TestMutualTLS(test *testing.T) {
	authority := authtest.NewAuthority(test)
	stranger := authtest.NewAuthority(test)
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		t := newTerminal(test)
		config := authority.Server(tls.RequireAndVerifyClientCert)
		config.MaxVersion = version
		agent := authtest.Start(t, authtest.Options{TLS: config}).URL
		trusting := []string{"--ca-cert", authority.CA}
		mutual := []string{"--ca-cert", authority.CA, "--cert", authority.Certificate, "--key", authority.Key}
		t.expect(0, "by certificate", append([]string{"auth", "login", "-a", agent}, mutual...)...)
		t.onEveryBinding(0, completed, "-a", agent)

		file := authtest.WriteFile(t, t.run("card", "get", "-a", agent).stdout)
		for _, flags := range [][]string{trusting, append(trusting, "--cert", stranger.Certificate, "--key", stranger.Key)} {
			for _, transport := range everyTransport {
				// Over TLS 1.3 the refusal races with the server hanging up, which decides the exit code.
				got := t.run(slices.Concat([]string{"send", "task", "-a", file, "--transport", transport}, flags)...)
				wrongCode := got.code == 0 || version == tls.VersionTLS12 && got.code != 4
				explained := strings.Contains(got.stderr, "a client certificate") && strings.Contains(got.stderr, "--cert")
				if wrongCode || !explained {
					t.Errorf("%s over %s: %+v", transport, tls.VersionName(version), got)
				}
			}
		}

		got := newTerminal(test).run(append([]string{"card", "get", "-a", agent}, trusting...)...)
		if got.code != 4 || !strings.Contains(got.stderr, "--cert") {
			t.Errorf("the card over %s: %+v", tls.VersionName(version), got)
		}
	}
}

func TestAClientCertificateStaysWithItsOrigin(test *testing.T) {
	t := newTerminal(test)
	authority := authtest.NewAuthority(test)
	config := authority.Server(tls.VerifyClientCertIfGiven)
	other := authtest.Start(t, authtest.Options{TLS: config})
	agent := authtest.Start(t, authtest.Options{TLS: config, Intercept: redirecting(http.StatusTemporaryRedirect, other, isPost)})
	args := []string{"send", "task", "-a", agent.URL, "--ca-cert", authority.CA, "--cert", authority.Certificate, "--key", authority.Key}
	t.expect(4, "--allow-origin "+other.Origin, args...)
	if other.RequestLog() != "" {
		t.Errorf("the other origin saw %s", other.RequestLog())
	}

	t.expect(0, completed, append(args, "--allow-origin", other.Origin)...)
}

func TestCertificateFilesAsPeopleHaveThem(test *testing.T) {
	t := newTerminal(test)
	authority := authtest.NewAuthority(test)
	agent := authtest.Start(t, authtest.Options{TLS: authority.Server(tls.RequireAndVerifyClientCert)}).URL
	ca := authtest.ReadFile(t, authority.CA)
	certificate := authtest.ReadFile(t, authority.Certificate)
	private := authtest.ReadFile(t, authority.Key)
	for _, respell := range []*strings.Replacer{
		strings.NewReplacer("\n", "\r\n"), strings.NewReplacer("\n", "\r"), strings.NewReplacer("\n", " \n    "), strings.NewReplacer("\n", `\n`),
		strings.NewReplacer("-----BEGIN", "\ufeff-----BEGIN"), strings.NewReplacer("-----BEGIN", "Bag Attributes\n  localKeyID: 01\n-----BEGIN"),
	} {
		caFile := authtest.WriteFile(t, respell.Replace(ca))
		certFile := authtest.WriteFile(t, respell.Replace(private+certificate))
		t.expect(0, "", "card", "get", "-a", agent, "--ca-cert", caFile, "--cert", certFile)
	}

	for says, flags := range map[string][]string{
		"Cannot read":           {"--ca-cert", authority.CA + ".missing"},
		"not a PEM file|pkcs12": {"--cert", authtest.WriteFile(t, "0\x82\x01")},
		"is empty":              {"--ca-cert", authtest.WriteFile(t, "")},
		"holds no certificate":  {"--ca-cert", authority.Key},
		"has no key":            {"--cert", authority.Certificate},
		"does not match":        {"--cert", authority.Certificate, "--key", authtest.NewAuthority(t).Key},
		"have been switched":    {"--cert", authority.Key, "--key", authority.Certificate},
		"needs its certificate": {"--key", authority.Key},
		"has a passphrase":      {"--cert", authority.Certificate, "--key", authtest.WriteFile(t, strings.ReplaceAll(private, "PRIVATE", "ENCRYPTED PRIVATE"))},
	} {
		t.expect(2, says, append([]string{"auth", "login", "-a", agent}, flags...)...)
	}
}

func TestEveryBindingGoesThroughTheEnvironmentsProxy(test *testing.T) {
	authority := authtest.NewAuthority(test)
	for _, config := range []*tls.Config{nil, authority.Server(tls.RequireAndVerifyClientCert)} {
		t := newTerminal(test)
		proxy := authtest.StartProxy(test)
		agent := authtest.Start(t, authtest.Options{Host: "agent.test", TLS: config, Authorize: authtest.RequireBearer(key)})
		flags := []string{"--bearer", key, "--allow-origin", agent.Origin, "--ca-cert", authority.CA, "--cert", authority.Certificate, "--key", authority.Key}
		t.onEveryBinding(0, completed, append(flags, "-a", agent.URL)...)
		got := t.run(append([]string{"send", "task", "--debug", "-a", agent.URL}, flags...)...)
		if strings.Contains(got.stderr, "Basic b") || strings.Contains(agent.RequestLog(), "Proxy-Auth") {
			t.Errorf("the proxy's password is in %s or %s", got.stderr, agent.RequestLog())
		}

		flags = append(flags, "-a", authtest.WriteFile(t, t.run(append([]string{"card", "get", "-a", agent.URL}, flags...)...).stdout))
		authtest.UseProxy(t, proxy.URL)
		for _, transport := range everyTransport {
			got := t.run(append([]string{"send", "task", "--transport", transport}, flags...)...)
			if !strings.Contains(got.stderr, "407") || !strings.Contains(got.stderr, "HTTPS_PROXY") {
				t.Errorf("%s without the proxy's password: %+v", transport, got)
			}
		}

		gone := authtest.StartProvider(t)
		gone.Close()
		authtest.UseProxy(t, gone.URL)
		t.onEveryBinding(3, "The proxy for agent.test", flags...)
	}
}

func TestNoNameOfThisMachineGoesThroughAProxy(test *testing.T) {
	t := newTerminal(test)
	proxy := authtest.StartProxy(test)
	t.onEveryBinding(0, completed, "-a", authtest.Start(t, authtest.Options{Host: "agent.localhost", Authorize: authtest.RequireBearer(key)}).URL, "--bearer", key)
	if proxy.Requests.Load() != 0 {
		t.Error("the proxy was shown the token")
	}
}
