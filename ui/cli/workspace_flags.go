package cli

import (
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/cli/signin"
)

// workspaceFlags choose a command's workspace, environment and variables.
type workspaceFlags struct {
	folder      string
	environment string
	variables   []string
	// secrets are the names of environment variables.
	secrets []string

	// fallback is a path whose workspace is used if the current folder is in none.
	fallback string
	given    workspace.Given
}

func (f *workspaceFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.folder, "workspace", "", "the workspace's `folder` (default: the nearest with an a2adesk.yaml)")
	flags.StringVar(&f.environment, "env", "", "the `name` of the workspace's environment")
	flags.StringArrayVar(&f.variables, "var", nil, "give {{NAME}} a value, as `NAME=VALUE`")
	flags.StringArrayVar(&f.secrets, "secret-env", nil,
		"make {{NAME}} a secret, read from the environment variable `NAME`")
}

// parse reads the variables, and approves the origins that the user has typed in the command.
func (f *workspaceFlags) parse(command *cobra.Command, getenv func(string) string) error {
	f.given = workspace.Given{Getenv: getenv}

	for _, pair := range f.variables {
		name, value, hasValue := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		if !hasValue || !variable.IsName(name) { // The message does not quote it, as it may be all secret.
			return errors.New("--var is written as NAME=VALUE, and a name starts with a letter")
		}

		f.given.Variables = append(f.given.Variables, variable.FromText(name, value, "--var"))
		if strings.Contains(value, "://") {
			f.approveTyped(value)
		}
	}

	for _, name := range f.secrets {
		value := getenv(name)
		if value == "" {
			return errUnsetSecret(name)
		}

		given := variable.Variable{Name: name, Text: value, Source: "--secret-env"}
		f.given.Variables = append(f.given.Variables, given)
		f.given.Secrets = append(f.given.Secrets, name)
	}

	for _, name := range []string{"agent-card", "endpoint"} {
		address, _ := command.Flags().GetString(name) // Not every command has both.
		f.approveTyped(address)
	}

	allowed, _ := command.Flags().GetStringArray("allow-origin")
	for _, text := range allowed {
		approved, err := signin.ParseOrigin(text)
		if err != nil {
			return err
		}
		f.given.Origins = append(f.given.Origins, approved)
	}

	return nil
}

// errUnsetSecret quotes only a name in capitals, since the shell may have put the secret itself there.
func errUnsetSecret(name string) error {
	if name != strings.ToUpper(name) || !strings.Contains(name, "_") {
		return errors.New("--secret-env takes the name of an environment variable that is set, without a $")
	}

	return fault.New(fault.Usage, "The environment variable %s is not set", name)
}

// approveTyped leaves out an address that is reached unencrypted over the network, as credentials do.
func (f *workspaceFlags) approveTyped(text string) {
	if text == "" || strings.HasPrefix(text, "@") || variable.IsUsedIn(text) {
		return
	}

	ref, _ := client.ParseRef(text) // Whoever uses it reports the error.
	if address, err := url.Parse(ref.URL); err == nil && ref.URL != "" && auth.IsSecure(address) {
		f.given.Origins = append(f.given.Origins, origin.Of(address))
	}
}

// findFolder returns the workspace that the command is in, or "" if there is none.
func (f *workspaceFlags) findFolder() string {
	if f.folder != "" {
		return client.LocalPath(f.folder)
	}

	current, _ := os.Getwd() // Without one, there is no workspace to find.
	folder, found := workspace.Find(current)
	if !found && f.fallback != "" {
		folder, _ = workspace.Find(f.fallback)
	}

	return string(folder)
}

// use makes the command's workspace and environment the current ones.
func (f *workspaceFlags) use(workspaces *workspace.Manager) (*workspace.Environment, error) {
	workspaces.Give(f.given)

	w, err := workspaces.Load(f.findFolder())
	if err != nil {
		return nil, err
	}

	environment, err := w.ChooseEnvironment(f.environment)
	if err != nil {
		return nil, err
	}

	workspaces.Use(environment)
	return environment, nil
}

// commandLine returns the flags with which another command would have the same environment. It leaves out secrets.
func (f *workspaceFlags) commandLine(environment *workspace.Environment) string {
	var words []string
	if f.folder != "" {
		words = append(words, "--workspace", human.ShellQuote(f.folder))
	}
	if f.environment != "" {
		words = append(words, "--env", human.ShellQuote(f.environment))
	}

	variables := environment.Variables()
	for _, given := range f.given.Variables {
		if v, _ := variables.Lookup(given.Name); !v.IsSecret() {
			words = append(words, "--var", human.ShellQuote(given.Name+"="+given.Text))
		}
	}

	return strings.Join(words, " ")
}

// workspaceHint says how the command line gets past a fault of the workspace.
func workspaceHint(failure *fault.Fault) string {
	if missing, isMissing := errors.AsType[*workspace.MissingSecret](failure); isMissing {
		return "Set " + workspace.SecretPrefix + missing.Name + ", or keep it in the keychain with `" + missing.Command() + "`."
	}
	if refused, isRefused := errors.AsType[*workspace.NotApproved](failure); isRefused {
		return "To agree, run `" + refused.Command(failure.Origin) + "`, or add --allow-origin " +
			human.ShellQuote(failure.Origin)
	}

	return ""
}
