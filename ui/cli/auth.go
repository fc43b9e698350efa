package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
)

func (in *invocation) authLoginCommand() *cobra.Command {
	var noBrowser bool
	command := &cobra.Command{
		Use: "login", Short: "Sign in to an agent, for later commands and for the window", Args: cobra.NoArgs,
		Long: "Sign in to an agent, for later commands and for the window. Secrets go to the system's keychain; - reads one from stdin.\n" +
			"These flags also work on card, send, task and console, for that command alone.",
		Example: "  a2adesk auth login -a localhost:41300/billing --client-id demo\n" +
			"  a2adesk auth login -a agent.example.com --token-command \"az account get-access-token --resource https://ai.azure.com\"",
		RunE: in.callingAction(func(ctx context.Context, _ []string) error {
			return in.login(ctx, func(prompt auth.Prompt) {
				in.warn("Open " + prompt.URL)
				if prompt.Code != "" {
					in.warn("and enter the code " + prompt.Code)
				} else if !noBrowser {
					browser.Stdout = io.Discard
					browser.Stderr = io.Discard
					go func() { _ = browser.OpenURL(prompt.URL) }() // The address is on screen.
				}
			})
		}),
	}

	in.signIn.register(command.Flags(), true)
	command.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the address to open")
	return command
}

// readSecrets takes each that is given as - from stdin.
func (in *invocation) readSecrets() error {
	for _, value := range in.signIn.variables() {
		if *value == "-" {
			typed, err := limit.Token.ReadAll(in.Stdin)
			*value = strings.TrimRight(strings.TrimPrefix(string(typed), "\ufeff"), "\r\n")
			if err != nil || *value == "" {
				return fault.New(fault.Usage, "No secret could be read from stdin")
			}
		}
	}

	return nil
}

func (in *invocation) login(ctx context.Context, prompt func(auth.Prompt)) error {
	ref, err := in.parseRef()
	if err = cmp.Or(err, in.readSecrets()); err != nil {
		return err
	}

	account := in.client.Accounts.For(ref.Home())
	in.unlent, _ = account.Load() // One that is damaged is replaced.
	var found client.Found
	if in.signIn.oauth.TokenURL+in.signIn.oauth.Discovery == "" { // Otherwise the card may be behind that very provider.
		var agent workbench.Agent
		agent, err = in.findCard(ctx, &targetFlags{})
		found = agent.Found
		if err != nil && !in.signIn.given() || err != nil && !fault.From(err).NeedsSignIn() {
			return err
		}
	}

	if !in.signIn.given() && ref.Credentials() == nil {
		return fault.New(fault.Usage, "No credentials were given; the card offers %s", cmp.Or(found.Card.SignIn(), "no sign-in")).
			WithHint("Add --bearer, --api-key, --basic, --token-command or --client-id.")
	}

	if err != nil {
		return err
	}

	p, err := in.signIn.apply(in.unlent, found.Card)
	if err != nil {
		return err
	}

	p.Put(ref.Credentials()...)
	target, _ := client.Choose(cmp.Or(found.Card, new(card.Card)), client.Preference{}) // With no endpoint, the home is checked.
	if ref.URL == "" && !in.unlent.SignedIn() {
		p.AllowGiven(target.URL)
	}
	if err := p.CheckReach(target.URL); err != nil {
		return err
	}

	if why := p.Unkeepable(); why != nil { // Before the user goes through a flow for nothing.
		return fault.New(fault.Storage, "There is no keychain, so a secret would be forgotten as this command ends").WithDetails(why.Error()).
			WithHint("Nothing was kept. Give these flags to each command instead, or log in with --token-env or --token-command.")
	}

	if found.Card == nil && p.Trust.Insecure { // Finding the card would have said so.
		in.warnOfInsecure(ref.Home())
	}
	if err := signInForGood(ctx, account, p, prompt); err != nil {
		return err
	}

	return in.printStatus(account, found.Card)
}

// signInForGood fails where the window would fall back on memory, which ends with this command.
func signInForGood(ctx context.Context, account *auth.Account, p auth.Profile, prompt func(auth.Prompt)) error {
	if err := account.Obtain(ctx, &p, prompt); err != nil {
		return err
	}

	if why := p.Unkeepable(); why != nil { // Only running a command shows that it holds its token.
		return fault.New(fault.Storage, "The command holds its own token, and there is no keychain to keep that in").WithDetails(why.Error()).
			WithHint("Nothing was kept. Give a command that fetches the token, or name a variable with --token-env.")
	}

	if err := account.Keep(p); err != nil {
		return err
	}
	if why := account.Volatile(); why != nil {
		return fault.New(fault.Storage, "The keychain did not take the secret").WithDetails(why.Error()).WithHint("Unlock it, and log in again.")
	}

	return nil
}

type signInStatus struct {
	Agent       string   `json:"agent"`
	Credentials []string `json:"credentials"`
	Origins     []string `json:"origins"`
	transport.Trust
	Schemes map[string]string `json:"schemes,omitempty"`
}

func (in *invocation) printStatus(account *auth.Account, c *card.Card) error {
	p := account.Profile()
	status := signInStatus{Agent: p.Home, Credentials: []string{}, Origins: p.Destinations(), Trust: p.Trust, Schemes: map[string]string{}}
	for _, credential := range p.Credentials {
		status.Credentials = append(status.Credentials, credential.Title())
	}

	for _, scheme := range cmp.Or(c, new(card.Card)).Schemes {
		status.Schemes[scheme.Name] = scheme.Summary
	}

	if in.json() {
		return printJSON(in, status, true)
	}

	in.field("Agent", p.Home)
	in.field("Signed in", cmp.Or(strings.Join(status.Credentials, "; "), map[bool]string{true: "by certificate", false: "no"}[p.SignedIn()]))
	if p.SignedIn() {
		in.field("Sent to", strings.Join(status.Origins, ", "))
	}

	in.field("Certificate", p.Trust.Certificate)
	in.field("Authority", p.Trust.CA)
	in.field("Certificate checks", map[bool]string{true: "off"}[p.Trust.Insecure])

	for _, scheme := range cmp.Or(c, new(card.Card)).Schemes {
		in.field("Scheme", strings.TrimSuffix(scheme.Name+": "+scheme.Summary+". "+scheme.Description, ". "))
	}

	return nil
}

func (in *invocation) authStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say how an agent is signed in to, and list its card's schemes", Args: cobra.NoArgs,
		RunE: in.callingAction(func(ctx context.Context, _ []string) error {
			in.signIn = signInFlags{}
			agent, err := in.findCard(ctx, &targetFlags{})
			ref := agent.Ref
			found := agent.Found
			if err != nil && ref == (client.Ref{}) {
				return err
			}
			if err != nil {
				in.warn("Warning: " + err.Error())
			}

			account := in.client.Accounts.For(ref.Home())
			p, err := account.Load()
			for i := 0; i < len(p.Credentials) && err == nil; i++ {
				err = account.Lacks(p.Credentials[i])
			}

			if err != nil { // A public card is had without it.
				in.warn("Warning: " + err.Error() + ". " + fault.From(err).Hint)
			}

			return in.printStatus(account, found.Card)
		}),
	}
}

func (in *invocation) authLogoutCommand() *cobra.Command {
	return &cobra.Command{
		Use: "logout", Short: "Forget an agent's credentials and TLS settings", Args: cobra.NoArgs,
		RunE: in.action(func(context.Context, []string) error {
			ref, err := in.parseRef()
			if err != nil {
				return err
			}

			account := in.client.Accounts.For(ref.Home())
			if p, err := account.Load(); err == nil && p.Stamp == "" {
				in.warn("There was no sign-in for " + p.Home + ".")
			}
			if err := account.SignOut(); err != nil {
				return err
			}

			return in.printStatus(account, nil)
		}),
	}
}
