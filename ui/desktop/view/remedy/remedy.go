// Package remedy shows a workspace's refusal together with what resolves it: approving an origin, entering a secret,
// or defining a variable.
package remedy

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/variable"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Notice is kit.ErrorNotice, with a remedy in place of the other actions if the error has one. An unknown variable is
// defined in the environment. Retry is called once the user has used the remedy.
func Notice(err error, environment *workspace.Environment, retry func(), actions ...kit.View) kit.View {
	const isInAddress = false
	return notice(err, environment, isInAddress, retry, actions)
}

// AddressNotice is Notice for an error about an address, whose variables cannot be secrets.
func AddressNotice(err error, environment *workspace.Environment, retry func(), actions ...kit.View) kit.View {
	const isInAddress = true
	return notice(err, environment, isInAddress, retry, actions)
}

func notice(
	err error, environment *workspace.Environment, isInAddress bool, retry func(), actions []kit.View,
) kit.View {
	failure := fault.From(err)
	if failure == nil {
		return nil
	}

	if controls := Controls(failure, retry); controls != nil {
		return kit.Notice(failure, theme.NeedsInput).Add(controls)
	}

	unknown, isUnknown := errors.AsType[*variable.Unknown](failure)
	if !isUnknown {
		return kit.Notice(failure, theme.Error, actions...)
	}

	if !environment.CanDefine() {
		explained := *failure
		return kit.Notice(explained.WithHint("Pick an environment at the top of the sidebar."), theme.Error)
	}

	return kit.Notice(failure, theme.Error).Add(definition(environment, unknown.Name, !isInAddress, retry))
}

// Controls returns the remedy for an origin that is not approved or a secret that is missing, or else nil.
func Controls(failure *fault.Fault, retry func()) kit.View {
	if failure == nil {
		return nil
	}
	if refused, isRefused := errors.AsType[*workspace.NotApproved](failure); isRefused {
		return approval(refused.Environment, failure.Origin, retry)
	}
	if missing, isMissing := errors.AsType[*workspace.MissingSecret](failure); isMissing {
		return SecretInput(missing.Environment, missing.Name, retry)
	}

	return nil
}

func approval(environment *workspace.Environment, destination string, retry func()) kit.View {
	outcome := kit.Column(0)
	allow := kit.NewButton(kit.Secondary, "Allow", func() {
		save(outcome, func() error { return environment.Approve(destination) }, retry)
	})

	explanation := kit.NewText(ApprovalText(environment, destination), theme.Caption)
	return kit.Column(6, kit.Row(10, allow, kit.Grow(explanation)), outcome)
}

// ApprovalText says what approving an origin means.
func ApprovalText(environment *workspace.Environment, destination string) string {
	text := "This lets the workspace send any of its secrets" + in(environment) + " to that origin."

	address, err := url.Parse(destination)
	isEncrypted := err == nil && (address.Scheme == "https" || address.Scheme == "wss")
	if !isEncrypted && (err != nil || !origin.IsLoopback(address.Hostname())) {
		text += " They would cross the network unencrypted."
	}

	return text
}

func in(environment *workspace.Environment) string {
	if environment.Name == "" {
		return ""
	}

	return " in " + human.Line(environment.Name, 40)
}

// SecretInput takes a secret's value, and keeps it in the keychain.
func SecretInput(environment *workspace.Environment, name string, onKept func()) kit.View {
	outcome := kit.Column(0)
	input := kit.NewInput("The value of " + name + in(environment)).Secret()

	input.OnSubmitted = func() {
		if value := strings.TrimSpace(input.Text()); value != "" {
			keepSecret(outcome, environment, name, value, onKept)
		}
	}

	keep := kit.NewButton(kit.Secondary, "Keep in the keychain", input.OnSubmitted)
	return kit.Column(6, kit.Row(theme.Spacing, kit.Grow(input), keep), outcome)
}

// keepSecret stops to say so if the value will last only until the program ends.
func keepSecret(outcome *kit.Box, environment *workspace.Environment, name, value string, onKept func()) {
	loop.Go(func(context.Context) func() {
		err := environment.Workspace.ListSecret(name)
		if err != nil {
			return func() { outcome.Set(kit.ErrorNotice(err)) }
		}

		err = environment.SetSecret(name, value)
		if err == nil {
			return onKept
		}

		failure := *fault.From(err)
		if environment.SecretSource(name) != workspace.FromMemory {
			return func() { outcome.Set(kit.ErrorNotice(&failure)) }
		}

		failure.Hint = "It is kept in memory until you quit."
		return func() { outcome.Set(kit.Notice(&failure, theme.Warning, kit.NewButton(kit.Link, "Continue", onKept))) }
	})
}

// definition takes the value of an unknown variable, for the file or for the keychain.
func definition(environment *workspace.Environment, name string, mayBeSecret bool, retry func()) kit.View {
	outcome := kit.Column(0)
	input := kit.NewInput("The value of " + name + in(environment))
	input.OnSubmitted = func() {
		if value := strings.TrimSpace(input.Text()); value != "" {
			save(outcome, func() error { return environment.Define(name, value) }, retry)
		}
	}

	destination := cmp.Or(environment.Name, workspace.FirstEnvironment)
	add := kit.NewButton(kit.Secondary, "Add to "+human.Line(destination, 14), input.OnSubmitted)
	content := kit.Column(6, kit.Row(theme.Spacing, kit.Grow(input), add))

	if mayBeSecret && environment.Workspace.EnvironmentsWith(name) == nil {
		content.Add(kit.Row(0, kit.NewButton(kit.Link, "It is a secret", func() {
			content.Set(SecretInput(environment, name, retry))
			kit.Focus(content)
		})))
	}

	return content.Add(outcome)
}

func save(outcome *kit.Box, write func() error, onSaved func()) {
	loop.Go(func(context.Context) func() {
		if err := write(); err != nil {
			return func() { outcome.Set(kit.ErrorNotice(err)) }
		}

		return onSaved
	})
}
