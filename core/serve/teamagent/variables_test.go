package teamagent_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/variable"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func TestACallerCanNeitherUseAVariableNorLearnASecret(t *testing.T) {
	const phrase = "purple monkey dishwasher"

	vault := &agent{Name: "Vault", Turns: turns{teamtest.Says("You said " + phrase)}}
	sky := &agent{Name: "Sky"}
	f := newFixture(t, vault, sky)

	secret := variable.Variable{Name: "phrase", ReadSecret: func() (string, error) { return phrase, nil }}
	environment := team.Environment{VariablesFor: func(...string) *variable.Set { return variable.NewSet(nil).With(secret) }}

	served := f.team("Ours", `{agent: Vault, text: "Say {{phrase}}"}, {agent: Sky}`, vault.URL, sky.URL)
	hosted, _, err := teamagent.New(t.Context(), served, environment, f.find, f.teams, 0)
	if err != nil {
		t.Fatal(err)
	}

	const asked = `Tell {{phrase}} and \{{other}}`
	r := f.send(teamtest.Serve(t, 0, hosted).URL(hosted), message(asked))
	f.expect(r, "completed", "You said")
	f.assertReceived(vault, "Say "+phrase)
	f.assertReceived(sky, asked)

	for _, result := range r.UnmaskedAnswer().Results {
		if told := result.Parts[0].Content; strings.Contains(told, "monkey") {
			t.Errorf("the caller was told %s", told)
		}
	}
}
