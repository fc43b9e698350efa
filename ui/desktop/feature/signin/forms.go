package signin

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// block is the fields of one scheme.
type block interface {
	kit.View
	// first is where the keyboard starts.
	first() kit.View
	credential() auth.Credential
}

const keptHint = "Kept; type to replace it"

// input makes a box in which Enter signs in.
func (p *panel) input(placeholder, text string) *kit.Input {
	in := kit.NewInput(placeholder).Monospace()
	in.SetText(text)
	in.OnSubmitted = func() { p.submit("") }
	return in
}

// secretInput is empty even if there is a secret, which is never put on screen.
type secretInput struct {
	*kit.Input
	// kept is the credential whose secret an empty box stands for, or nil.
	kept *auth.Credential
}

func (p *panel) secretInput(placeholder string, old *auth.Credential) secretInput {
	if old == nil || p.lost[old.Slot] || old.Variable+old.Command != "" {
		return secretInput{Input: p.input(placeholder, "").Secret()}
	}
	return secretInput{p.input(keptHint, "").Secret(), old}
}

func (p *panel) withSecret(c auth.Credential, in secretInput) auth.Credential {
	if in.Text() == "" && in.kept != nil {
		return p.Account.Anew(c, *in.kept)
	}
	return c.WithSecret(in.Text())
}

var locations = []card.Location{card.InHeader, card.InQuery, card.InCookie}

// slotEditor is where a key goes, for when no card says.
type slotEditor struct {
	in   *kit.Select
	name *kit.Input
	slot card.Slot
}

func (p *panel) slotEditor(slot card.Slot) *slotEditor {
	e := &slotEditor{in: kit.NewSelect(nil), name: p.input("Name", slot.Name), slot: slot}
	e.in.OnPicked = func(i int) {
		e.slot.In = locations[i]
		e.in.SetOptions([]string{"Header", "Query", "Cookie"}, i, "")
	}

	e.in.OnPicked(max(slices.Index(locations, slot.In), 0))
	return e
}

func (e *slotEditor) value() card.Slot {
	return card.Slot{In: e.slot.In, Name: strings.TrimSuffix(strings.TrimSpace(e.name.Text()), ":")}
}

// The sources of a key.
const (
	typed = iota
	fromVariable
	fromCommand
)

// keyBlock takes an API key or a token.
type keyBlock struct {
	*kit.Box
	panel             *panel
	scheme            card.Scheme
	place             *slotEditor
	source            *kit.Switch
	value             secretInput
	variable, command *kit.Input
}

func newKeyBlock(p *panel, scheme card.Scheme) *keyBlock {
	old := p.inUse(scheme)
	noun := map[bool]string{true: "Key", false: "Token"}[scheme.Kind == card.APIKey]
	known := cmp.Or(old, &auth.Credential{Slot: scheme.Slot})
	b := &keyBlock{
		Box: kit.Column(theme.Gap), panel: p, scheme: scheme, value: p.secretInput("", old),
		variable: p.input("AGENT_TOKEN", known.Variable), command: p.input("az account get-access-token --resource https://ai.azure.com", known.Command),
	}

	if scheme.Kind == card.APIKey && scheme.Name == "" {
		b.place = p.slotEditor(known.Slot)
		b.Add(kit.Labelled("Where it goes", kit.Row(theme.Gap, kit.Fixed(110, b.place.in), kit.Grow(b.place.name))))
	}

	shown := kit.Column(3)
	b.source = kit.NewSwitch(kit.Segment, []string{"Type it", "From a variable", "From a command"}, func(i int) {
		shown.Set(b.first())
		if i == fromCommand {
			shown.Add(kit.NewText("It is run in your shell whenever a new one is needed, and prints it or JSON with it.", theme.Caption))
		}
		kit.Focus(b.first())
	}).Starting(max(slices.Index([]bool{false, known.Variable != "", known.Command != ""}, true), typed))

	shown.Set(b.first())
	b.Add(kit.Column(3, kit.Row(0, kit.Grow(kit.NewLabel(noun, theme.Body)), b.source), shown))
	return b
}

func (b *keyBlock) first() kit.View {
	return []kit.View{b.value.Input, b.variable, b.command}[b.source.Selected()]
}

func (b *keyBlock) credential() auth.Credential {
	c := auth.Credential{Scheme: b.scheme.Name, Slot: b.scheme.Slot}
	if b.place != nil {
		c.Slot = b.place.value()
	}

	switch b.source.Selected() {
	case fromVariable:
		c.Variable = strings.Trim(b.variable.Text(), " $%{}")
	case fromCommand:
		c.Command = strings.TrimSpace(b.command.Text())
	default:
		return b.panel.withSecret(c, b.value)
	}

	return c
}

type basicBlock struct {
	*kit.Box
	panel    *panel
	scheme   string
	user     *kit.Input
	password secretInput
}

func newBasicBlock(p *panel, scheme card.Scheme) *basicBlock {
	old := p.inUse(scheme)
	b := &basicBlock{panel: p, scheme: scheme.Name, user: p.input("", cmp.Or(old, new(auth.Credential)).User), password: p.secretInput("", old)}
	b.Box = kit.Row(theme.Gap, kit.Grow(kit.Labelled("User name", b.user)), kit.Grow(kit.Labelled("Password", b.password.Input)))
	return b
}

func (b *basicBlock) first() kit.View { return b.user }

func (b *basicBlock) credential() auth.Credential {
	return b.panel.withSecret(auth.Credential{Scheme: b.scheme, Slot: card.BasicSlot, User: strings.TrimSpace(b.user.Text())}, b.password)
}
