package signin

import (
	"context"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
)

// RegisterForServer adds the flags of a command that calls a server which is no agent, and so has no card.
func (f *Flags) RegisterForServer(flags *pflag.FlagSet) {
	f.Register(flags)

	flags.Lookup("bearer").Usage = "send the server this bearer `token`; more ways are in auth login --help"
	flags.Lookup("api-key").Usage = "send the server this API `key`, as X-API-Key or where --api-key-in says"
	flags.Lookup("insecure").Usage = "do not check the server's certificate"
}

// ForServer returns what the flags give for such a server. It leaves out the environment, whose credentials are
// meant for agents.
func (f *Flags) ForServer(c *client.Client) *Credentials {
	return &Credentials{client: c, flags: *f}
}

// ApplyToServer gives the account of the server at an address the credentials, for this command only.
func (c *Credentials) ApplyToServer(ctx context.Context, address string) error {
	if c.flags.oauth.ClientID != "" && !c.flags.NamesProvider() {
		return fault.New(fault.Usage, "The server has no card that names its OAuth provider").
			WithHint("Give --issuer or --token-url.")
	}

	return c.Apply(ctx, client.Ref{URL: address}, nil, "")
}
