package provider

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const deviceLifetime = 10 * time.Minute

func (p *provider) authorizeDevice(w http.ResponseWriter, r *http.Request) {
	if refused := checkClient(r, false); refused != nil {
		refused.write(w)
		return
	}

	scopes, refused := p.scopesFor(r.PostFormValue("scope"))
	if refused != nil {
		refused.write(w)
		return
	}

	userCode := spell(rand.Text()[:userCodeLength])
	reply(w, http.StatusOK, struct {
		DeviceCode string `json:"device_code"`
		UserCode   string `json:"user_code"`
		Page       string `json:"verification_uri"`
		FilledPage string `json:"verification_uri_complete"`
		ExpiresIn  int    `json:"expires_in"`
		Interval   int    `json:"interval"`
	}{
		p.devices.add(request{scopes: scopes, userCode: userCode}), userCode,
		p.Issuer + "/device", p.Issuer + "/device?user_code=" + userCode, int(deviceLifetime.Seconds()), 1,
	})
}

const userCodeLength = 8

// spell writes a user code as ABCD-EFGH, however it was typed.
func spell(typed string) string {
	code := strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(typed, "-", " ")), ""))
	if len(code) != userCodeLength {
		return code
	}
	return code[:userCodeLength/2] + "-" + code[userCodeLength/2:]
}

func (p *provider) confirmDevice(w http.ResponseWriter, r *http.Request) {
	title := "Sign in to " + p.Resource
	typed := r.FormValue("user_code")
	made := decisionIn(r)
	switch asked, found := p.devices.decide(spell(typed), made); {
	case typed == "":
		show(w, http.StatusOK, page{Title: title, Text: "Enter the code that the app shows.", AsksCode: true})
	case !found:
		show(w, http.StatusBadRequest, page{Title: title, Text: "That code is unknown, used or expired.", AsksCode: true, Code: typed})
	case made == undecided:
		show(w, http.StatusOK, page{Title: title, Text: "The app that shows " + asked.userCode + " asks to:", Scopes: asked.scopes})
	case made == denied:
		show(w, http.StatusOK, page{Title: "Denied", Text: "The app was not signed in. You can close this page."})
	default:
		show(w, http.StatusOK, page{Title: "Signed in", Text: "You can close this page and go back to the app."})
	}
}

func (p *provider) redeemDevice(form url.Values) (grant, *refusal) {
	switch asked, found := p.devices.collect(form.Get("device_code")); {
	case !found:
		return grant{}, &refusal{invalidGrant, "The device code is unknown or used."}
	case asked.expired():
		return grant{}, &refusal{"expired_token", "The device code has expired."}
	case asked.decision == undecided:
		return grant{}, &refusal{"authorization_pending", "The user has not answered yet."}
	case asked.decision == denied:
		return grant{}, accessDenied
	default:
		return grant{Access: Access{User, namesOf(asked.scopes)}}, nil
	}
}
