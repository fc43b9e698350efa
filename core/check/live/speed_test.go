package live_test

import (
	"testing"

	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
)

// BenchmarkHotels checks its seven interfaces, with the agent working at its usual pace.
func BenchmarkHotels(b *testing.B) {
	server, err := host.Start(0, nil, demo.Agents()...)
	if err != nil {
		b.Fatal(err)
	}
	defer server.Close()

	url, _ := server.URLForPath("hotels")
	for name, send := range map[string]bool{"default": false, "live": true} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := client.New("test")
				found, _ := c.FindCard(b.Context(), client.Ref{URL: url})
				webhooks := webhook.NewReceiver(&c.Traffic)
				live.Check(b.Context(), c, found, live.Options{Targets: targetsOf(b, found.Card), AllowSend: send, Webhooks: webhooks}, new(report))
				webhooks.Close()
				c.Close()
			}
		})
	}
}
