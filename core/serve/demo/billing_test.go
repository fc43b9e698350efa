package demo

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	legacy "github.com/a2aproject/a2a-go/a2a"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/provider"
	"a2adesk/core/testkit/official"
)

func text(words string) *a2a.SendMessageRequest {
	return official.NewRequest("", a2a.NewTextPart(words))
}

func withKey(c official.Client) official.Client { return c.WithHeader("X-API-Key", BillingAPIKey) }

func withToken(t *testing.T, c official.Client, agentURL string, scopes ...string) official.Client {
	t.Helper()
	config := clientcredentials.Config{ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, TokenURL: agentURL + "/oauth/token", Scopes: scopes}
	token, err := config.Token(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c.WithHeader("Authorization", "Bearer "+token.AccessToken)
}

func resultOf(t *testing.T, task *a2a.Task, skill string) *jsondoc.Value {
	t.Helper()
	result := dataIn(task.Artifacts[len(task.Artifacts)-1].Parts[0])
	checkResult(t, "billing", skill, result)
	return result
}

func TestBillingAnswersOnlyThoseWhoMayAsk(t *testing.T) {
	address := urlOf(serve(t), "billing")
	official.ForEachInterface(t, address, func(t *testing.T, c official.Client) {
		for _, try := range []struct {
			official.Client
			want   error
			status string
		}{
			{c, a2a.ErrUnauthenticated, "401"},
			{c.WithHeader("X-API-Key", "wrong"), a2a.ErrUnauthenticated, "401"},
			{c.WithHeader("Authorization", "Bearer "+BillingAPIKey), a2a.ErrUnauthenticated, "401"},
			{withToken(t, c, address, refundScope), a2a.ErrUnauthorized, "403"},
		} {
			_, err := c.SendMessage(try.Context(t), text("List my invoices"))
			if !errors.Is(err, try.want) && !strings.Contains(fmt.Sprint(err), try.status) {
				t.Errorf("got %v, want %v", err, try.want)
			}
		}

		overdue := resultOf(t, withKey(c).SendForTask(t, text("Which invoices are overdue?"), a2a.TaskStateCompleted), "list-invoices")
		if overdue.Get("invoices").Len() != 2 || overdue.At("/invoices/1/status").Str() != "overdue" || overdue.Get("signedInAs").Str() != "api-key" {
			t.Errorf("got %s", overdue)
		}

		listPaid := official.NewRequest("", a2a.NewDataPart(map[string]any{"status": "paid"}))
		paid := resultOf(t, withKey(c).SendForTask(t, listPaid, a2a.TaskStateCompleted), "list-invoices")
		revenue := resultOf(t, withToken(t, c, address).SendForTask(t, text("Show revenue by customer"), a2a.TaskStateCompleted), "revenue-report")
		if !jsondoc.Equal(revenue.Get("total"), paid.Get("total")) {
			t.Errorf("%s does not add up %s", revenue, paid)
		}
	})
}

func TestARefundWaitsForItsScope(t *testing.T) {
	address := urlOf(serve(t), "billing")
	official.ForEachInterface(t, address, func(t *testing.T, c official.Client) {
		id := withKey(c).SendForTask(t, text("I want a refund"), a2a.TaskStateInputRequired).ID
		asked := withKey(c).SendForTask(t, official.NewRequest(id, a2a.NewTextPart("inv-1001")), a2a.TaskStateAuthRequired)
		if !strings.Contains(asked.Status.Message.Parts[0].Text(), refundScope) || len(asked.Artifacts) > 0 {
			t.Errorf("got %+v", asked)
		}

		withToken(t, c, address, readScope).SendForTask(t, official.NewRequest(id, a2a.NewTextPart("Please")), a2a.TaskStateAuthRequired)
		allowed := withToken(t, c, address, refundScope)
		refund := resultOf(t, allowed.SendForTask(t, official.NewRequest(id, a2a.NewTextPart("I have signed in")), a2a.TaskStateCompleted), "refund-invoice")
		if refund.Get("invoice").Str() != "INV-1001" || refund.Get("approvedBy").Str() != provider.ClientID {
			t.Errorf("got %s", refund)
		}

		allowed.SendForTask(t, text("Refund INV-1003"), a2a.TaskStateCompleted)
		id = withKey(c).SendForTask(t, text("Refund INV-1002"), a2a.TaskStateAuthRequired).ID
		if task, err := c.CancelTask(withKey(c).Context(t), &a2a.CancelTaskRequest{ID: id}); err != nil || task.Status.State != a2a.TaskStateCanceled {
			t.Errorf("cancelling gave %+v, %v", task, err)
		}
	})
}

func TestATokenAndAWaitingRefundOutliveARestart(t *testing.T) {
	waiting := &memoryBucket{}
	server := serveOver(t, waiting, testSpeed)
	before := urlOf(server, "billing")
	c := official.Dial(t, before)[0]
	id := withKey(c).SendForTask(t, text("Refund INV-1001"), a2a.TaskStateAuthRequired).ID
	allowed := withToken(t, c, before, refundScope)
	stop(t, server)
	allowed.Client = official.Dial(t, urlOf(serveOver(t, waiting, testSpeed), "billing"))[0].Client
	allowed.SendForTask(t, official.NewRequest(id, a2a.NewTextPart("Go on")), a2a.TaskStateCompleted)
}

// allow presses Allow as a browser does, which names the page's origin, and returns the code if one comes back.
func allow(t *testing.T, page string) string {
	at, _ := url.Parse(page)
	_, header, _ := official.FetchWithHeaders(t, http.MethodPost, page, "decision=allow",
		"Content-Type: application/x-www-form-urlencoded", "Origin: http://"+at.Host)
	back, _ := url.Parse(header.Get("Location"))
	return back.Query().Get("code")
}

func TestEachWayThatTheCardOffersSignsIn(t *testing.T) {
	address := urlOf(serve(t), "billing")
	served := typedCard[a2a.AgentCard](t, address)
	old := typedCard[legacy.AgentCard](t, address)
	if len(served.SecurityRequirements) != 5 || len(old.Security) != 5 || old.Skills[1].Security[0]["authorizationCode"][0] != refundScope ||
		old.SecuritySchemes["apiKey"].(legacy.APIKeySecurityScheme).In != "header" || !old.SupportsAuthenticatedExtendedCard {
		t.Errorf("1.0 reads %+v, and 0.3 %+v", served, old)
	}

	c := official.Dial(t, address)[0]
	for _, requirement := range served.SecurityRequirements[1:] {
		for name, scopes := range requirement {
			token, err := signIn(t, served.SecuritySchemes[name], scopes)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			c.WithHeader("Authorization", "Bearer "+token.AccessToken).SendForTask(t, text("List my invoices"), a2a.TaskStateCompleted)
		}
	}
}

func signIn(t *testing.T, scheme a2a.SecurityScheme, scopes []string) (*oauth2.Token, error) {
	config := oauth2.Config{ClientID: provider.ClientID, Scopes: scopes, RedirectURL: "http://localhost:9/back"}
	oauth, _ := scheme.(a2a.OAuth2SecurityScheme)
	switch flow := oauth.Flows.(type) {
	case a2a.ClientCredentialsOAuthFlow:
		service := clientcredentials.Config{
			ClientID:     provider.ClientID,
			ClientSecret: provider.ClientSecret,
			TokenURL:     flow.TokenURL,
			Scopes:       scopes,
		}
		return service.Token(t.Context())
	case a2a.DeviceCodeOAuthFlow:
		config.Endpoint = oauth2.Endpoint{DeviceAuthURL: flow.DeviceAuthorizationURL, TokenURL: flow.TokenURL}
		device, err := config.DeviceAuth(t.Context())
		if err != nil {
			return nil, err
		}

		allow(t, device.VerificationURIComplete)
		return config.DeviceAccessToken(t.Context(), device)
	case a2a.AuthorizationCodeOAuthFlow:
		config.Endpoint = oauth2.Endpoint{AuthURL: flow.AuthorizationURL, TokenURL: flow.TokenURL}
	default:
		_, body := official.Fetch(t, http.MethodGet, scheme.(a2a.OpenIDConnectSecurityScheme).OpenIDConnectURL, "")
		discovered := jsondoc.MustParse(body)
		config.Endpoint = oauth2.Endpoint{AuthURL: discovered.Get("authorization_endpoint").Str(), TokenURL: discovered.Get("token_endpoint").Str()}
	}

	verifier := oauth2.GenerateVerifier()
	return config.Exchange(t.Context(), allow(t, config.AuthCodeURL("state", oauth2.S256ChallengeOption(verifier))), oauth2.VerifierOption(verifier))
}
