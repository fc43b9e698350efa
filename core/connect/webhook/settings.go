package webhook

import (
	"fmt"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
)

// TunnelPort is the default port for a receiver behind a public URL.
const TunnelPort = 41301

// Settings say how agents reach the receiver. They are stored as JSON.
type Settings struct {
	// PublicURL is the address of a tunnel to the port. Without one, only this machine can call.
	PublicURL string `json:"publicUrl,omitempty"`
	// Port is where the receiver listens. Zero means TunnelPort behind a public URL, and otherwise any free port.
	Port uint16 `json:"port,omitempty"`
}

// CheckReachableFrom returns an error if the agent at an address could not call the receiver.
func (s Settings) CheckReachableFrom(agentURL string) error {
	if s.PublicURL != "" {
		return checkPublicURL(s.PublicURL)
	}

	if agent, err := url.Parse(agentURL); err == nil && !origin.IsLoopback(agent.Hostname()) {
		hint := fmt.Sprintf("Nothing was sent. Open a tunnel to port %d, and give its public URL.", s.tunnelPort())
		return fault.New(fault.Usage, "%s cannot reach a webhook on this machine's loopback address", agent.Hostname()).
			WithHint(hint)
	}

	return nil
}

func checkPublicURL(publicURL string) error {
	if !strings.Contains(publicURL, "://") {
		return fault.New(fault.Usage, "The webhook's public URL %q does not start with https:// or http://", publicURL).
			WithHint("Nothing was sent.")
	}

	_, err := client.ParseURL(publicURL)
	return err
}

// tunnelPort is the port that a tunnel must lead to.
func (s Settings) tunnelPort() uint16 {
	if s.Port == 0 {
		return TunnelPort
	}

	return s.Port
}
