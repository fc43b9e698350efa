package teamtest

import (
	"context"
	"strings"

	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/team"
)

// Fetch returns a finder that gets each card afresh. Demo gives the address of a built-in agent.
func Fetch(c *client.Client, demo func(name string) (string, error)) team.Finder {
	return func(ctx context.Context, s *team.Specialist) (err error) {
		address := s.Agent
		if name, isDemo := strings.CutPrefix(address, team.DemoPrefix); isDemo {
			address, err = demo(name)
			if err != nil {
				return err
			}
		}

		ref, err := client.ParseRef(address)
		if err != nil {
			return err
		}

		ctx = traffic.For(ctx, s.Agent)
		found, err := c.Find(ctx, ref)
		if err != nil {
			return err
		}

		found, _ = c.FetchSchemas(ctx, found, nil, false) // A skill whose schema is missing gets text.
		s.Card = found.Card
		return nil
	}
}
