package secret

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

func TestMaskingSparesTheProtocolButNoContent(t *testing.T) {
	const (
		frame = `{"result":{"id":"a-1234","parts":[{"text":"PIN 1234"},{"data":{"id":"1234","short":"x","word":"xylem"}}]}}`
		want  = `{"result":{"id":"a-1234","parts":[{"text":"PIN ••••••"},{"data":{"id":"••••••","short":"••••••","word":"xylem"}}]}}`
	)

	if got := (Mask{}.With("1234", "x")).Apply(frame); got != want {
		t.Errorf("got %s", got)
	}

	const asks = `{"data":{"format":"password"},"metadata":{"u":{"type":"input_schema"}}}`
	mask := Mask{}.With("pass", "password", "987654")
	if got := mask.Apply(`[{"data":[987654,"password"]},` + asks + `]`); got != `[{"data":["••••••","••••••"]},`+asks+`]` {
		t.Errorf("got %s", got)
	}
	if spaced := `{ "a": 1 }`; (Mask{}.With("1234")).Apply(spaced) != spaced {
		t.Error("a frame with no secret was respelt")
	}
}

func TestASecretIsMaskedInEachSpelling(t *testing.T) {
	const secret = `s3cr/t+"key"=&more`
	mask := Mask{}.With(secret)
	for _, frame := range []string{
		`{"text":"s3cr\/t+\"key\"=\u0026more"}`,
		`{"text":"{\"k\":\"s3cr/t+\\\"key\\\"=&more\"}"}`,
		`{"url":"http://x/?k=` + url.QueryEscape(secret) + `"}`,
		`{"data":{"s3cr/t+\"key\"=&more":1}}`, "not JSON: " + secret,
	} {
		if got := mask.Apply(frame); strings.Contains(got, "s3cr") || !strings.Contains(got, Masked) {
			t.Errorf("%s became %s", frame, got)
		}
	}

	for _, before := range []string{"", "a", "ab"} {
		masked := jsondoc.MustParse(mask.Apply(`{"raw":"` + base64.StdEncoding.EncodeToString([]byte(before+secret+" end")) + `"}`))
		file, err := base64.StdEncoding.DecodeString(masked.Get("raw").Str())
		if err != nil || strings.Contains(string(file), "key") || !strings.HasSuffix(string(file), " end") {
			t.Errorf("the file became %q: %v", file, err)
		}
	}
}

func TestAPasswordIsKnownAgainFromTheHistory(t *testing.T) {
	var keeper Keeper
	keeper.WatchMasked("a", `{"message":{"role":"user","parts":[{"data":{"pin":"••••••","city":"Oslo"}}]}}`)
	const task = `{"history":[{"role":"ROLE_USER","parts":[{"data":{"pin":"hunter2","city":"Oslo"}}]}],` +
		`"artifacts":[{"parts":[{"text":"Oslo, hunter2"},{"data":{"pin":"a map pin"}}]}]}`
	if got := keeper.MaskReceived("a", task); got != strings.ReplaceAll(task, "hunter2", Masked) {
		t.Errorf("got %s", got)
	}
}

func TestEscapesAreUndoneAsJSONDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		escapes := []string{`\n`, `\\`, `\"`, `\/`, `\u00e9`, `\u003D`, `\ud83d\ude00`, "u", "n", "é"}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(escapes)).Draw(t, "text"), "")
		if got, want := jsondoc.Unescape(text), jsondoc.MustParse(`"`+text+`"`).Str(); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
		jsondoc.Unescape(text[:rapid.IntRange(0, len(text)).Draw(t, "cut")])
	})
}

func TestAnErrorQuotesNoPartOfASecret(t *testing.T) {
	const secret = "s3cr3t/and&more+0123456789=="
	for quoted, want := range map[string]string{
		`{"bad":"s3cr3t\/and\u0026more+0123456789\u003d\u003d"}`: `{"bad":"••••••"}`,
		"<p>s3cr3t/and&amp;more+0123456789==</p>":                "<p>••••••</p>",
		"?next=" + url.QueryEscape(url.QueryEscape(secret)):      "?next=••••••",
		"bad: s3cr3…":                "bad: ••••••",
		"bad: s3cr3t/and&mo":         "bad: ••••••",
		`{"bad":"s3cr3t\/and&mor…`:   `{"bad":"••••••`,
		`C:\new is not on the s3cr3`: `C:\new is not on the s3cr3`,
	} {
		if got := fault.From(Mask{}.With(secret).Error(fault.New(fault.BadReply, "no").WithDetails(quoted))).Details[0]; got != want {
			t.Errorf("%s became %s", quoted, got)
		}
	}
}
