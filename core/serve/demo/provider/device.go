package provider

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	deviceLifetime = 10 * time.Minute
	userCodeLength = 8
)

// deviceResponse is the device authorization response of RFC 8628.
type deviceResponse struct {
	DeviceCode              string `json:"device_code"`
	UserCode                string `json:"user_code"`
	VerificationURI         string `json:"verification_uri"`
	VerificationURIComplete string `json:"verification_uri_complete"`
	ExpiresIn               int    `json:"expires_in"`
	Interval                int    `json:"interval"`
}

func (p *provider) authorizeDevice(w http.ResponseWriter, r *http.Request) {
	if oauthErr := checkClient(r, false); oauthErr != nil {
		oauthErr.write(w)
		return
	}

	scopes, oauthErr := p.parseScopes(r.PostFormValue("scope"))
	if oauthErr != nil {
		oauthErr.write(w)
		return
	}

	userCode := formatUserCode(rand.Text()[:userCodeLength])
	deviceCode := p.devices.add(request{scopes: scopes, userCode: userCode})

	writeJSON(w, http.StatusOK, deviceResponse{
		DeviceCode:              deviceCode,
		UserCode:                userCode,
		VerificationURI:         p.Issuer + "/device",
		VerificationURIComplete: p.Issuer + "/device?user_code=" + userCode,
		ExpiresIn:               int(deviceLifetime.Seconds()),
		Interval:                1,
	})
}

// formatUserCode writes a user code as ABCD-EFGH, however it was typed.
func formatUserCode(typed string) string {
	groups := strings.Fields(strings.ReplaceAll(typed, "-", " "))
	code := strings.ToUpper(strings.Join(groups, ""))
	if len(code) != userCodeLength {
		return code
	}

	return code[:userCodeLength/2] + "-" + code[userCodeLength/2:]
}

func (p *provider) confirmDevice(w http.ResponseWriter, r *http.Request) {
	typed := r.FormValue("user_code")
	choice := postedDecision(r)
	req, found := p.devices.decide(formatUserCode(typed), choice)

	status := http.StatusOK
	content := page{Title: "Sign in to " + p.Resource}

	switch {
	case typed == "":
		content.Text = "Enter the code that the app shows."
		content.AsksCode = true
	case !found:
		status = http.StatusBadRequest
		content.Text = "That code is unknown, used or expired."
		content.AsksCode = true
		content.Code = typed
	case choice == undecided:
		content.Text = "The app that shows " + req.userCode + " asks to:"
		content.Scopes = req.scopes
	case choice == denied:
		content = page{Title: "Denied", Text: "The app was not signed in. You can close this page."}
	default:
		content = page{Title: "Signed in", Text: "You can close this page and go back to the app."}
	}

	writePage(w, status, content)
}

func (p *provider) redeemDevice(form url.Values) (grant, *oauthError) {
	req, found := p.devices.take(form.Get("device_code"))

	switch {
	case !found:
		return grant{}, newError(invalidGrant, "The device code is unknown or used.")
	case req.expired():
		return grant{}, newError("expired_token", "The device code has expired.")
	case req.decision == undecided:
		return grant{}, newError("authorization_pending", "The user has not answered yet.")
	case req.decision == denied:
		return grant{}, errAccessDenied
	default:
		return grant{Access: newAccess(User, req.scopes)}, nil
	}
}
