package teamtest

import (
	"context"
	"strings"

	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/team"
)

// NewFinder returns a finder that fetches each member's card every time.
// The demoURL function returns the address of a built-in agent, and may be nil if no member is one.
func NewFinder(c *client.Client, demoURL func(name string) (string, error)) team.Finder {
	return func(ctx context.Context, s *team.Specialist) error {
		address := s.Agent
		if name, isDemo := strings.CutPrefix(address, team.DemoPrefix); isDemo {
			var err error
			address, err = demoURL(name)
			if err != nil {
				return err
			}
		}

		ref, err := client.ParseRef(address)
		if err != nil {
			return err
		}

		ctx = traffic.WithAgent(ctx, s.Agent)
		found, err := c.FindCard(ctx, ref)
		if err != nil {
			return err
		}

		found, _ = c.FetchSchemas(ctx, found, nil, false) // A skill whose schema is missing is sent text.
		s.Card = found.Card

		return nil
	}
}
