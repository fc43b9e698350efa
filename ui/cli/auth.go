package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

func newAuthGroup(app *app) *cobra.Command {
	return newGroup("auth", "Sign in to an agent, and out",
		newAuthLoginCommand(app),
		newAuthStatusCommand(app),
		newAuthLogoutCommand(app),
	)
}

type authStatusCommand struct {
	app *app
}

func newAuthStatusCommand(app *app) *cobra.Command {
	c := &authStatusCommand{app: app}

	return &cobra.Command{
		Use:   "status",
		Short: "Say how an agent is signed in to, and list its card's schemes",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
}

func (c *authStatusCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	out := c.app.out

	// The account can be shown without the card, as long as the address is valid.
	agent, err := c.app.findAgent(ctx, runner, agentQuery{address: c.app.agent})
	if err != nil && agent.Ref == (client.Ref{}) {
		return err
	}
	if err != nil {
		out.Warn("Warning: " + err.Error())
	}

	// Fetching a public card does not show that a secret is missing.
	account := c.app.client.Accounts.For(agent.Ref.AccountID())
	if err := checkSecrets(account); err != nil {
		out.Warn("Warning: " + err.Error() + ". " + fault.From(err).Hint)
	}

	return printAccount(out, account, agent.Card)
}

// checkSecrets returns an error if an account's profile, or one of its secrets, cannot be read.
func checkSecrets(account *auth.Account) error {
	profile, err := account.Load()
	if err != nil {
		return err
	}

	for _, credential := range profile.Credentials {
		if err := account.CheckSecret(credential); err != nil {
			return err
		}
	}

	return nil
}

type authLogoutCommand struct {
	app *app
}

func newAuthLogoutCommand(app *app) *cobra.Command {
	c := &authLogoutCommand{app: app}

	return &cobra.Command{
		Use:   "logout",
		Short: "Forget an agent's credentials and TLS settings",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
}

func (c *authLogoutCommand) run(_ context.Context, runner *workbench.Runner, _ []string) error {
	lookup, err := locate(runner, workbench.Mention{Text: c.app.agent})
	if err != nil {
		return err
	}

	account := c.app.client.Accounts.For(lookup.Ref.AccountID())
	if profile, err := account.Load(); err == nil && profile.Revision == "" {
		c.app.out.Warn("There was no sign-in for " + profile.AccountID + ".")
	}

	if err := account.SignOut(); err != nil {
		return err
	}

	return printAccount(c.app.out, account, nil)
}

type accountJSON struct {
	Agent       string   `json:"agent"`
	Credentials []string `json:"credentials"`
	Origins     []string `json:"origins"`
	transport.TLSSettings
	Schemes map[string]string `json:"schemes,omitempty"`
}

// printAccount prints how an account is signed in, and the card's schemes. The card may be nil.
func printAccount(out *output.Printer, account *auth.Account, c *card.Card) error {
	profile := account.Profile()
	schemes := cardOrEmpty(c).Schemes

	status := accountJSON{
		Agent:       profile.AccountID,
		Credentials: []string{},
		Origins:     profile.Destinations(),
		TLSSettings: profile.TLS,
		Schemes:     map[string]string{},
	}
	for _, credential := range profile.Credentials {
		status.Credentials = append(status.Credentials, credential.Title())
	}
	for _, scheme := range schemes {
		status.Schemes[scheme.Name] = scheme.Summary
	}

	if out.IsJSON() {
		return out.JSON(status)
	}

	out.Field("Agent", profile.AccountID)
	out.Field("Signed in", describeSignIn(profile, status.Credentials))
	if profile.SignedIn() {
		out.Field("Sent to", strings.Join(status.Origins, ", "))
	}

	out.Field("Certificate", profile.TLS.Certificate)
	out.Field("Authority", profile.TLS.CA)
	if profile.TLS.Insecure {
		out.Field("Certificate checks", "off")
	}

	for _, scheme := range schemes {
		out.Field("Scheme", withDetail(scheme.Name+": "+scheme.Summary, ". ", scheme.Description))
	}

	return nil
}

func describeSignIn(profile *auth.Profile, credentialTitles []string) string {
	if titles := strings.Join(credentialTitles, "; "); titles != "" {
		return titles
	}
	if profile.SignedIn() {
		return "by certificate"
	}

	return "no"
}
