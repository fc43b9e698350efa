package provider

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"a2adesk/core/testkit/official"
)

func TestADeviceWaitsForTheUser(t *testing.T) {
	for _, button := range []string{"allow", "deny"} {
		t.Run(button, func(t *testing.T) {
			t.Parallel()
			a := start(t, "read", "write")
			a.Endpoint.AuthStyle = oauth2.AuthStyleInParams // Or else the client repeats a refused poll in the other style.
			device, err := a.DeviceAuth(t.Context())
			if err != nil || device.Interval != 1 {
				t.Fatalf("got %+v, %v", device, err)
			}

			poll := url.Values{"grant_type": {deviceGrant}, "client_id": {ClientID}, "device_code": {device.DeviceCode}}.Encode()
			_, got := official.Fetch(t, http.MethodPost, a.Endpoint.TokenURL, poll, formContentType)
			if !strings.Contains(got, "authorization_pending") {
				t.Errorf("before the answer: %s", got)
			}

			for typed, want := range map[string]string{
				"": `name="user_code"`, `"><b>`: `value="&#34;&gt;&lt;b&gt;"`, strings.ToLower(strings.ReplaceAll(device.UserCode, "-", " ")): ">Allow<",
			} {
				_, shown := official.Fetch(t, http.MethodGet, device.VerificationURI+"?user_code="+url.QueryEscape(typed), "")
				if !strings.Contains(shown, want) {
					t.Errorf("%q shows %s", typed, shown)
				}
			}

			a.press(device.VerificationURIComplete, button)
			if status, _ := a.press(device.VerificationURIComplete, "allow"); status != http.StatusBadRequest {
				t.Errorf("a second answer got %d", status)
			}

			if button == "allow" {
				a.grants(a.DeviceAccessToken(t.Context(), device))(User, "read", "write")
			} else if got := refusalOf(a.DeviceAccessToken(t.Context(), device)); got != "access_denied" {
				t.Errorf("got %s", got)
			}
		})
	}
}
