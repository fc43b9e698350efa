package signin

import (
	"strings"

	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// schemeForm holds the inputs for one security scheme.
type schemeForm interface {
	kit.View
	// focusTarget returns the input that gets the keyboard first.
	focusTarget() kit.View
	credential() auth.Credential
}

// The sources of a key, in the order of their switch.
const (
	fromInput = iota
	fromVariable
	fromCommand
)

// keyForm asks for an API key or a token.
type keyForm struct {
	*kit.Box
	panel  *panel
	scheme card.Scheme
	// slotEditor is nil if the scheme says where the key goes.
	slotEditor *slotEditor

	source *kit.Switch
	// sourceArea shows the input of the selected source.
	sourceArea *kit.Box
	secret     secretInput
	variable   *kit.Input
	command    *kit.Input
}

func newKeyForm(p *panel, scheme card.Scheme) *keyForm {
	existing := p.credentialFor(scheme)
	initial := auth.Credential{Slot: scheme.Slot}
	if existing != nil {
		initial = *existing
	}

	f := &keyForm{
		Box:        kit.Column(theme.Spacing),
		panel:      p,
		scheme:     scheme,
		sourceArea: kit.Column(3),
		secret:     p.newSecretInput("", existing),
		variable:   p.newInput("AGENT_TOKEN", initial.Variable),
		command:    p.newInput("az account get-access-token --resource https://ai.azure.com", initial.Command),
	}

	if scheme.Kind == card.APIKey && scheme.Name == "" {
		f.slotEditor = p.newSlotEditor(initial.Slot)
		inputs := kit.Row(theme.Spacing, kit.FixedWidth(110, f.slotEditor.picker), kit.Grow(f.slotEditor.name))
		f.Add(kit.Labelled("Where it goes", inputs))
	}

	sources := []string{"Type it", "From a variable", "From a command"}
	f.source = kit.NewSwitch(kit.Segment, sources, f.showSource).WithSelected(sourceOf(initial))
	f.sourceArea.Set(f.focusTarget())

	label := "Token"
	if scheme.Kind == card.APIKey {
		label = "Key"
	}
	header := kit.Row(0, kit.Grow(kit.NewLabel(label, theme.Body)), f.source)
	f.Add(kit.Column(3, header, f.sourceArea))

	return f
}

func sourceOf(c auth.Credential) int {
	switch {
	case c.Variable != "":
		return fromVariable
	case c.Command != "":
		return fromCommand
	default:
		return fromInput
	}
}

func (f *keyForm) showSource(source int) {
	const commandHelp = "Runs in your shell whenever a new value is needed. It must print the value, or JSON with it."

	f.sourceArea.Set(f.focusTarget())
	if source == fromCommand {
		f.sourceArea.Add(kit.NewText(commandHelp, theme.Caption))
	}
	kit.Focus(f.focusTarget())
}

func (f *keyForm) focusTarget() kit.View {
	switch f.source.Selected() {
	case fromVariable:
		return f.variable
	case fromCommand:
		return f.command
	default:
		return f.secret.Input
	}
}

func (f *keyForm) credential() auth.Credential {
	c := auth.Credential{Scheme: f.scheme.Name, Slot: f.scheme.Slot}
	if f.slotEditor != nil {
		c.Slot = f.slotEditor.slot()
	}

	switch f.source.Selected() {
	case fromVariable:
		c.Variable = strings.Trim(f.variable.Text(), " $%{}")
	case fromCommand:
		c.Command = trimmedText(f.command)
	default:
		c = f.panel.withSecret(c, f.secret)
	}

	return c
}

// basicForm asks for a user name and a password.
type basicForm struct {
	*kit.Box
	panel      *panel
	schemeName string
	user       *kit.Input
	password   secretInput
}

func newBasicForm(p *panel, scheme card.Scheme) *basicForm {
	existing := p.credentialFor(scheme)
	user := ""
	if existing != nil {
		user = existing.User
	}

	f := &basicForm{
		panel:      p,
		schemeName: scheme.Name,
		user:       p.newInput("", user),
		password:   p.newSecretInput("", existing),
	}
	f.Box = fieldPair(kit.Labelled("User name", f.user), kit.Labelled("Password", f.password.Input))
	return f
}

func (f *basicForm) focusTarget() kit.View { return f.user }

func (f *basicForm) credential() auth.Credential {
	c := auth.Credential{Scheme: f.schemeName, Slot: card.BasicSlot, User: trimmedText(f.user)}
	return f.panel.withSecret(c, f.password)
}
