package shell_test

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/zalando/go-keyring"

	"a2adesk/core/serve/demo"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/authtest"
	"a2adesk/ui/desktop/kit"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	kit.OpenBrowser = func(address string) error { // A user who allows whatever the page asks.
		response, err := http.PostForm(address, url.Values{"decision": {"allow"}})
		if err != nil {
			return err
		}

		return response.Body.Close()
	}

	os.Exit(m.Run())
}

func (d *desk) opensBilling() {
	d.Clicks("Start the demo agents")
	d.Clicks("Billing")
	d.Sees("Verified", "List invoices")
}

func TestA401LeadsToThePanelAndTheTaskCarriesOn(t *testing.T) {
	d := open(t, "")
	d.opensBilling()
	d.Presses(fyne.Key2)
	d.Presses(fyne.KeyReturn)
	d.Sees("Sign in to Billing", "401", "keychain")
	d.Types("wrong\n")
	d.Sees("did not accept your credentials")
	d.Clicks("Sign in…")
	d.Types("  " + demo.BillingAPIKey + " \n")
	d.titled("Billing · completed")
	d.Sees("Signed in")
	d.Presses(fyne.Key1)
	d.Sees("Revenue report")

	d.restart("")
	d.Clicks("Billing")

	d.Presses(fyne.KeyK)
	d.Types("refund an\n")
	d.Presses(fyne.KeyE)
	d.Presses(fyne.KeyReturn)
	d.titled("Billing · auth-required")
	d.Clicks("Sign in…")
	d.Sees("invoices:read invoices:refund")
	d.Types("demo\n")
	d.titled("Billing · completed")

	d.Presses(fyne.KeyL)
	d.Clicks("Sign out")
	d.DoesNotSee("Sign in to Billing")
	d.Presses(fyne.Key1)
	d.DoesNotSee("Revenue report")
	if left, _ := filepath.Glob(filepath.Join(d.home, "sign-ins", "*")); left != nil {
		t.Errorf("%s is left", left)
	}
}

func TestWithNoKeychainTheWindowSaysSo(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keychain"))
	defer keyring.MockInit()

	d := open(t, "")
	d.opensBilling()
	d.Presses(fyne.KeyL)
	d.Sees("There is no keychain here")
	d.Clicks("API key in header")
	d.Clicks("OAuth 2.0 (device code)")
	d.Types("demo\n")
	d.Sees("Enter this code")
	d.Clicks("Open the page")
	d.Sees("Signed in until you quit", "Revenue report")
	d.restart("")
	d.Clicks("Billing")
	d.Sees("Sign in again")
}

// gateway wants a bearer token for everything, the card included.
func gateway(agent *agenttest.Agent, token string) http.Handler {
	behind, _ := url.Parse(agent.URL)
	proxy := httputil.NewSingleHostReverseProxy(behind)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	})
}

func TestACardBehindSignInAndAPrivateAuthorityIsAdded(t *testing.T) {
	agent := agenttest.Start(t, strings.Replace(agenttest.WithSkill(""), `"URL"`, `"/rpc"`, 1), agenttest.CompleteAtOnce)
	server := httptest.NewTLSServer(gateway(agent, "gate-token"))
	defer server.Close()

	authority := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(authority, certificate, 0o600); err != nil {
		t.Fatal(err)
	}

	t.Setenv("GATE", "gate-token")
	d := open(t, "")
	d.Types(server.URL + "\n")
	d.Clicks("Certificate settings…")
	d.Clicks("Skip certificate checks")
	d.Clicks("Sign in")
	d.Sees("401")
	d.Clicks("From a variable")
	d.Types("$GATE\n")
	d.Sees("Stand-in", "Certificate not checked", "insecure")

	d.Presses(fyne.KeyL)
	d.Clicks("Skip certificate checks")
	d.Clicks("In the same file")
	d.Types("\t" + authority + "\n")
	d.Sees("Reachable")
	d.DoesNotSee("Certificate not checked")
	d.Presses(fyne.Key2)
	d.Types("hello")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
}

func TestACredentialWaitsForTheUserBeforeItFollowsACardElsewhere(t *testing.T) {
	elsewhere := agenttest.Start(t, "", agenttest.CompleteAtOnce)
	var endpoint atomic.Value
	endpoint.Store("/rpc")
	home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(strings.Replace(agenttest.WithSkill(""), "URL", endpoint.Load().(string), 1)))
	}))
	defer home.Close()

	d := open(t, home.URL+"/?api_key=typed-in-the-address")
	d.Sees("Signed in")
	endpoint.Store(elsewhere.URL + "/rpc")
	d.Presses(fyne.KeyR)
	d.Sees(elsewhere.URL)
	d.Types("hello")
	d.Presses(fyne.KeyReturn)
	d.Sees("which you have not agreed to")
	if elsewhere.Calls() != "" {
		t.Fatalf("it was sent %s", elsewhere.Calls())
	}

	d.Clicks("Review…")
	d.Clicks("Agree to")
	d.titled("Stand-in · completed")
	if sent := elsewhere.Requests(); len(sent) != 1 || sent[0].Line != "POST /rpc?api_key=typed-in-the-address" {
		t.Errorf("it was sent %v", sent)
	}
}

func TestAnAgentThatWantsAnAWSSignatureOpensThatForm(t *testing.T) {
	authtest.TemporaryKeys.SetVariables(t)
	aws := &authtest.AWS{Scope: "eu-west-1/bedrock-agentcore"}
	agent := authtest.Start(t, authtest.Options{Intercept: aws.Refuse})

	d := open(t, "")
	d.Types(agent.URL + "\n")
	d.Sees("403", "From the variables", "AWS_SESSION_TOKEN", "bedrock-agentcore")
	d.Types("eu-west-1\n")
	d.Sees("Signed in")

	d.Presses(fyne.Key2)
	d.Types("task")
	d.Presses(fyne.KeyReturn)
	d.Sees("Completed")

	d.Presses(fyne.KeyL)
	d.Sees("AWS Signature V4", "eu-west-1")
	d.Clicks("From a command")
	d.Types("exit 3\n")
	d.Sees("The command for the AWS keys failed")
}
