package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type authLoginCommand struct {
	app       *app
	signIn    signin.Flags
	noBrowser bool
}

func newAuthLoginCommand(app *app) *cobra.Command {
	c := &authLoginCommand{app: app}
	command := &cobra.Command{
		Use:   "login",
		Short: "Sign in to an agent, for later commands and for the window",
		Long: "Sign in to an agent, for later commands and for the window. " +
			"Secrets go to the system's keychain; - reads one from stdin.\n" +
			"These flags also work on card, send, task and console, for that command alone.",
		Example: "  a2adesk auth login -a localhost:41300/billing --client-id demo\n" +
			"  a2adesk auth login -a agent.example.com " +
			`--token-command "az account get-access-token --resource https://ai.azure.com"`,
		Args: cobra.NoArgs,
		RunE: app.runnerAction(c.run),
	}

	flags := command.Flags()
	c.signIn.RegisterVisible(flags)
	flags.BoolVar(&c.noBrowser, "no-browser", false, "only print the address to open")

	return command
}

func (c *authLoginCommand) run(ctx context.Context, runner *workbench.Runner, _ []string) error {
	lookup, err := locate(runner, workbench.Mention{Text: c.app.agent})
	if err != nil {
		return err
	}

	credentials := c.app.credentials(&c.signIn)
	if err := credentials.ReadSecrets(c.app.env.Stdin); err != nil {
		return err
	}

	lookup.Credentials = credentials
	if err := runner.PrepareCredentials(lookup); err != nil {
		return err
	}

	ref := lookup.Ref
	account := c.app.client.Accounts.For(ref.AccountID())
	wasSignedIn := credentials.StoredProfile(account).SignedIn()

	agentCard, err := c.fetchCard(ctx, runner, credentials)
	if err != nil {
		return err
	}
	if !credentials.Given() && ref.Credentials() == nil {
		return noCredentialsError(agentCard)
	}

	profile, err := credentials.Profile(account, agentCard)
	if err != nil {
		return err
	}
	profile.Put(ref.Credentials()...)

	// If there is no target, CheckEndpoint checks the account's own address.
	target, _ := client.ChooseTarget(cardOrEmpty(agentCard), client.Preference{})
	if ref.URL == "" && !lookup.IsForeign && !wasSignedIn {
		profile.AllowUserEndpoint(target.URL)
	}
	if err := profile.CheckEndpoint(target.URL); err != nil {
		return err
	}

	// This is checked first, so that the user does not go through a flow for nothing.
	if err := profile.CheckSavable(); err != nil {
		return noKeychainError(err)
	}

	// If the card was fetched, findAgent has already given this warning.
	if agentCard == nil && profile.TLS.Insecure {
		warnOfInsecure(c.app.out, ref.AccountID())
	}

	if err := signInAndStore(ctx, account, profile, c.prompt); err != nil {
		return err
	}

	return printAccount(c.app.out, account, agentCard)
}

// fetchCard returns the agent's card. It returns nil if the flags name the OAuth provider,
// because the card itself may need a token from that provider.
func (c *authLoginCommand) fetchCard(
	ctx context.Context,
	runner *workbench.Runner,
	credentials *signin.Credentials,
) (*card.Card, error) {
	if c.signIn.NamesProvider() {
		return nil, nil
	}

	agent, err := c.app.findAgent(ctx, runner, agentQuery{address: c.app.agent, credentials: credentials})
	return agent.Card, err
}

// prompt tells the user how to go on with an OAuth flow.
func (c *authLoginCommand) prompt(prompt auth.Prompt) {
	c.app.out.Warn("Open " + prompt.URL)
	if prompt.Code != "" {
		c.app.out.Warn("and enter the code " + prompt.Code)
		return
	}
	if c.noBrowser {
		return
	}

	browser.Stdout = io.Discard
	browser.Stderr = io.Discard
	go func() {
		_ = browser.OpenURL(prompt.URL) // The address has been printed.
	}()
}

// signInAndStore signs in, and fails unless every secret is stored.
// The window can fall back on memory, but a command's memory ends with it.
func signInAndStore(ctx context.Context, account *auth.Account, profile auth.Profile, prompt func(auth.Prompt)) error {
	if err := account.RunFlows(ctx, &profile, prompt); err != nil {
		return err
	}

	// Only running a token command shows whether the token is written in the command itself.
	if err := profile.CheckSavable(); err != nil {
		return fault.New(fault.Storage, "The command holds its own token, and there is no keychain to keep that in").
			WithDetails(err.Error()).
			WithHint("Nothing was kept. Give a command that fetches the token, or name a variable with --token-env.")
	}

	if err := account.Save(profile); err != nil {
		return err
	}

	if err := account.KeychainError(); err != nil {
		return fault.New(fault.Storage, "The keychain did not take the secret").
			WithDetails(err.Error()).
			WithHint("Unlock it, and log in again.")
	}

	return nil
}

// noCredentialsError says what the card offers, if it was fetched.
func noCredentialsError(c *card.Card) error {
	const hint = "Add --bearer, --api-key, --basic, --token-command, --client-id or --aws."
	if c == nil {
		return fault.New(fault.Usage, "No credentials were given").WithHint(hint)
	}

	offered := cmp.Or(c.DescribeSignIn(), "no sign-in")
	return fault.New(fault.Usage, "No credentials were given; the card offers %s", offered).WithHint(hint)
}

func noKeychainError(cause error) error {
	const hint = "Nothing was kept. " +
		"Give these flags to each command instead, or log in with --token-env or --token-command."

	return fault.New(fault.Storage, "There is no keychain, so a secret would be forgotten as this command ends").
		WithDetails(cause.Error()).
		WithHint(hint)
}
