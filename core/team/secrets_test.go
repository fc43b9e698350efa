package team_test

import (
	"strings"
	"testing"

	"a2adesk/core/testkit/teamtest"
)

const (
	issuedKey = "9fK2mQ7xLp4Zr8Vb1Nc6"
	// keySteps takes a key from one agent to another, once a person has said so.
	keySteps = `{agent: Issuer}, {ask: Go on, after: issuer},
		{agent: Shop, skill: work, take: {code: issuer/apiKey}, after: person}`
)

func newKeyFixture(t *testing.T) (f *fixture, shop *agent) {
	t.Helper()

	issuer := &agent{Name: "Issuer", Turns: turns{teamtest.GivesData(`{"apiKey":"` + issuedKey + `"}`)}}
	shop = &agent{Name: "Shop", Input: object(`"code":{"type":"string"}`, "code")}

	return newFixture(t, issuer, shop), shop
}

func TestASecretIsPassedOnButNotStored(t *testing.T) {
	f, shop := newKeyFixture(t)
	r := f.start(keySteps, "")
	awaitIdle(t, r)

	r.Answer("person", "Yes")
	view := f.await(r, "completed: issuer completed, person completed, shop completed")
	assertReceived(t, shop, `Do the job | {"code":"`+issuedKey+`"}`)

	for what, text := range map[string]string{"answer": view.Markdown(), "store": f.stored()} {
		if strings.Contains(text, issuedKey) {
			t.Errorf("the %s has the key: %s", what, text)
		}
	}
}

func TestAMaskIsNotPassedOnAfterARestart(t *testing.T) {
	f, shop := newKeyFixture(t)
	r := f.start(keySteps, "")
	awaitIdle(t, r)

	r = f.restart(r)
	r.Answer("person", "Yes")

	assertContains(t, awaitIdle(t, r).Steps[2].Note, "was not kept when A2A Desk closed")
	assertReceived(t, shop)
}
