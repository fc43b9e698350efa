package signin

import (
	"slices"
	"strings"

	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// newInput makes an input in which Enter signs in.
func (p *panel) newInput(placeholder, text string) *kit.Input {
	input := kit.NewInput(placeholder).Monospace()
	input.SetText(text)
	input.OnSubmitted = p.submit
	return input
}

func trimmedText(input *kit.Input) string { return strings.TrimSpace(input.Text()) }

// fieldPair puts two labelled inputs side by side.
func fieldPair(left, right *kit.Box) *kit.Box {
	return kit.Row(theme.Spacing, kit.Grow(left), kit.Grow(right))
}

// secretInput starts empty even if a secret is stored, since a stored secret is never put on screen.
type secretInput struct {
	*kit.Input
	// stored is the credential whose secret is kept if the input stays empty, or nil.
	stored *auth.Credential
}

func (p *panel) newSecretInput(placeholder string, existing *auth.Credential) secretInput {
	if !p.hasStoredSecret(existing) {
		return secretInput{Input: p.newInput(placeholder, "").Secret()}
	}
	return secretInput{Input: p.newInput("Kept; type to replace it", "").Secret(), stored: existing}
}

func (p *panel) hasStoredSecret(c *auth.Credential) bool {
	return c != nil && !p.secretLost[c.Slot] && c.Variable == "" && c.Command == "" && c.AWS == nil
}

func (s secretInput) keepsStoredSecret() bool { return s.stored != nil && s.Text() == "" }

// withSecret gives a credential the secret that was typed, or else the stored one.
func (p *panel) withSecret(c auth.Credential, input secretInput) auth.Credential {
	if input.keepsStoredSecret() {
		return p.Account.ReuseSecret(c, *input.stored)
	}
	return c.WithSecret(input.Text())
}

var (
	locations      = []card.Location{card.InHeader, card.InQuery, card.InCookie}
	locationLabels = []string{"Header", "Query", "Cookie"}
)

// slotEditor asks where a key goes in a request, for when the card does not say.
type slotEditor struct {
	picker   *kit.Select
	name     *kit.Input
	location card.Location
}

func (p *panel) newSlotEditor(slot card.Slot) *slotEditor {
	e := &slotEditor{name: p.newInput("Name", slot.Name)}
	e.picker = kit.NewSelect(e.pickLocation)
	e.pickLocation(indexOrFirst(slices.Index(locations, slot.In)))
	return e
}

// indexOrFirst turns the -1 of a failed search into the first index.
func indexOrFirst(index int) int {
	if index < 0 {
		return 0
	}
	return index
}

func (e *slotEditor) pickLocation(index int) {
	e.location = locations[index]
	e.picker.SetOptions(locationLabels, index, "")
}

func (e *slotEditor) slot() card.Slot {
	name := strings.TrimSuffix(trimmedText(e.name), ":")
	return card.Slot{In: e.location, Name: name}
}
