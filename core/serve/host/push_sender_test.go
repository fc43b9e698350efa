package host

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
)

// Both checks only read the address, so nothing is dialled.
func TestOnlyLoopbackPassesForAWebhook(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1:80": true, "[::1]:80": true, "192.0.2.1:80": false, "localhost.example:80": false} {
		if saved, dialled := isLocalWebhook("http://"+address), requireLoopback("tcp", address, nil) == nil; saved != want || dialled != want {
			t.Errorf("%s: would be saved %t, and dialled %t", address, saved, dialled)
		}
	}
}

func TestALongBacklogLosesItsOldestNotifications(t *testing.T) {
	received := make(chan string)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received <- r.URL.RawQuery }))
	defer hook.Close()

	life := newLifetime()
	defer life.end()

	sender := newPushSender(life)
	for i := range 2 * maxQueuedPushes {
		sender.enqueue(webhookID{}, notification{url: hook.URL + "?" + strconv.Itoa(i), header: http.Header{}})
	}

	count := 1
	for <-received != strconv.Itoa(2*maxQueuedPushes-1) {
		count++
	}

	if count > maxQueuedPushes+1 { // One may have been under way.
		t.Errorf("%d were kept", count)
	}
}
