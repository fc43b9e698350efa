package secret

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
)

func TestOnlyTheNamesOfCredentialsAreCredentials(t *testing.T) {
	const credentials = "Authorization Proxy-Authorization Cookie Set-Cookie X-API-Key x-functions-key apikey key code sig " +
		"access_token accessToken ACCESS_TOKEN X-Amz-Signature X-Amz-Credential X-Amz-Security-Token pass pat sessionid " +
		"JSESSIONID --token --api-key GITHUB_PAT client_secret SECRET_KEY_BASE pwd Ocp-Apim-Subscription-Key password2"
	for name := range strings.FieldsSeq(credentials) {
		if !IsCredential(name) {
			t.Errorf("%s is not taken for a credential", name)
		}
	}

	const others = "X-Tenant X-User-Email max_tokens maxTokens totalTokenCount token_type tokenUrl pageToken next_page_token " +
		"Idempotency-Key Sec-WebSocket-Key api-version keyword monkey author passenger bypass path design country_code secretary"
	for name := range strings.FieldsSeq(others) {
		if IsCredential(name) {
			t.Errorf("%s is taken for a credential", name)
		}
	}
}

// marked splits text in which each secret is between « and » into its true and its masked form.
func marked(text string) (original, masked string) {
	for i, piece := range strings.Split(strings.ReplaceAll(text, "»", "«"), "«") {
		original += piece
		if i%2 == 1 {
			piece = Masked
		}
		masked += piece
	}

	return original, masked
}

func TestCredentialsInTextAreRecognised(t *testing.T) {
	jwt := "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtYWRlLXVwIn0." + strings.Repeat("Ab3", 8)

	for _, text := range []string{
		"Use Authorization: Bearer «made-up-0123456789abcdef» to call it",
		`curl -H 'authorization: basic «bWFkZTp1cC1wYXNz»' -H "X-Api-Key: «made-up-42»"`,
		"Try the bearer «abc123def456».",
		"https://files.example/f.pdf?sv=2024&sig=«Zm9v%2Bbar%3D»&se=2027#page=2",
		"https://b.example/o?X-Amz-Credential=«MADEUP%2F2027»&X-Amz-Signature=«0a1b2c3d4e»",
		"https://app.example/cb#access_token=«made-up»&state=x",
		"postgres://app:«s3cret»@db.example/main",
		`{"city": "Oslo", "apiKey": "«made up»", "n": 1}`,
		`{"body": "{\"client_secret\": \"«made-up»\"}"}`,
		"export OPENAI_API_KEY=«made-up-12345»\npassword: «hunter22»",
		"My token is «" + jwt + "».",
		"«sk-proj-" + strings.Repeat("aB3", 10) + "» is the key, and «ghp_" + strings.Repeat("x1", 18) + "» the other",
		"-----BEGIN PRIVATE KEY-----«\n" + strings.Repeat("MIIEvQ", 10) + "\n»-----END PRIVATE KEY-----",

		"The bearer of bad news asks for a token: anything will do. Password: must be long.",
		"https://shop.example/?code=US&key=price&max_tokens=4096&pageToken=abcdefgh12345678",
		"Write to pat@example.com, or see https://example.com:8080/a@b",
		`{"token": "ETH", "authorization": "approved", "cookie": "chocolate chip", "max_tokens": 4096}`,
		`api_key = os.environ["API_KEY"]; token = get_token(); Authorization: Bearer $TOKEN`,
		"sk-learn-is-the-name-of-a-library, task-0123456789012345678901234",
	} {
		original, want := marked(text)
		if got := Mask(nil).Text(original); got != want {
			t.Errorf("%s\nbecame\n%s", original, got)
		}

		frame := `{"parts":[{"text":` + jsondoc.NewString(original).String() + `}]}`
		if got := jsondoc.MustParse(Mask(nil).Apply(frame)).At("/parts/0/text").Str(); got != want {
			t.Errorf("in a frame, %s\nbecame\n%s", original, got)
		}
	}
}

func TestCredentialsInDataAreRecognised(t *testing.T) {
	for _, text := range []string{
		`{"metadata": {"access_token": "«made-up»", "tenant": "contoso-retail", "user": "a@example.com"}}`,
		`{"data":{"list":[{"apiKey":"«a»"},{"Authorization":"Bearer «abcdefgh1»"}],"headers":{"X-Api-Key":["«b»"]}}}`,
		`{"data":{"token":"«tok_1234567»","key":"colour","code":"A1B2C3D4E5","sessionId":"s-12345678","password":{"min":8}}}`,
		`{"data":{"token":"0x` + strings.Repeat("ab", 20) + `","tokens":12,"token_count":"123456789"}}`,
		`{"security":[{"apiKey":["invoices:read"]}],"nextPageToken":"abcdefgh12345678"}`,
	} {
		original, want := marked(text)
		if got := Mask(nil).Apply(original); got != want {
			t.Errorf("%s\nbecame\n%s", original, got)
		}
		if again := Mask(nil).Apply(want); again != want {
			t.Errorf("masked twice, it became %s", again)
		}
	}
}

func TestAShortSecretIsMaskedOnlyAsAWholeValueOrWord(t *testing.T) {
	mask := Mask{}.With("2027")

	for _, text := range []string{
		"«2027»", "PIN «2027».", "pin=«2027»&x", "(«2027»)", "pin:«2027», then", "密码是«2027»。", `a\n«2027»`, "a%20«2027»",
		"DE89-3704-2027-0532", "2027-01-02", "12027", "2027.5", "1,2027", "02/01/2027", "task_2027", "v2027", "127.0.0.1:2027",
	} {
		original, want := marked(text)
		if got := mask.Text(original); got != want {
			t.Errorf("%s became %s", original, got)
		}
	}

	encoded := strings.Repeat("QUJD", 20) + "A+2027/A"
	frame := `{"id":"2027","parts":[{"raw":"A+2027/A"},{"data":{"n":120270,"file":"` + encoded + `"}}]}`
	if got := mask.Apply(frame); got != frame {
		t.Errorf("got %s", got)
	}
}

func TestAFileStaysBase64WhereverALongSecretIsInIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Za-z0-9]{10,20}`).Draw(t, "secret")
		encoded := strings.Repeat("+", rapid.IntRange(0, 9).Draw(t, "before")) + secret
		encoded += strings.Repeat("/", 8-len(encoded)%4)

		masked := jsondoc.MustParse(Mask{}.With(secret).Apply(`{"raw":"` + encoded + `"}`)).Get("raw").Str()
		file, err := base64.StdEncoding.DecodeString(masked)
		if err != nil || strings.Contains(masked, secret) || !IsMasked(string(file)) {
			t.Fatalf("%s became %s: %v", encoded, masked, err)
		}
	})
}

func TestMaskingKeepsJSONValidAndNeverPanics(t *testing.T) {
	pieces := []string{`"`, `\`, "{", "}", "[", "]", ":", ",", " ", "password", "token=", "?sig=", "://", "@", "/", "a1b2c3d4", "é", "Bearer ", "77319"}

	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		mask := Mask{}.With("77319", "a1b2c3d4a1b2c3d4")
		mask.Apply("{" + text)

		value := jsondoc.NewObject(jsondoc.Pair("a", jsondoc.NewString(text)), jsondoc.Pair("password", jsondoc.NewString(text)))
		if masked := mask.Value(value); masked.Len() != 2 {
			t.Fatalf("%s became %s", value, mask.Data(value.String()))
		}
	})
}

func TestThousandsOfSecretsAreAllMasked(t *testing.T) {
	var secrets []string
	for i := range 3000 {
		secrets = append(secrets, fmt.Sprint("pw", i, "x"))
	}

	masked := Mask{}.With(secrets...).Value(jsondoc.NewStrings(append(secrets, "not pw1xy")...)).String()
	if strings.Count(masked, Masked) != len(secrets) || !strings.Contains(masked, "not pw1xy") {
		t.Errorf("got %.200s", masked)
	}
}

func TestRecognisedSecretsAreRememberedWithinABound(t *testing.T) {
	var keeper Keeper
	keeper.Protect("a", "given-credential-1")
	keeper.MaskSent("a", `{"message":{"role":"user","metadata":{"access_token":"ours-1"}}}`)

	for i := range 200 {
		keeper.MaskReceived("a", fmt.Sprintf(`{"data":{"access_token":"minted-token-%03d","password":"is required"}}`, i))
	}

	const said = "given-credential-1 ours-1 minted-token-199 minted-token-000 is required"
	if got := keeper.MaskFor("a").Text(said); got != "•••••• •••••• •••••• minted-token-000 is required" {
		t.Errorf("got %s", got)
	}
	if got := keeper.GivenMask("a").Text(said); got != strings.Replace(said, "given-credential-1", Masked, 1) {
		t.Errorf("the given secrets alone gave %s", got)
	}
}

func TestWhatACopyHidesCanBeListed(t *testing.T) {
	original := jsondoc.MustParse(`{"pin":2027,"list":["a hunter22 b s3cret","plain"],"own":"•••••• 1234"}`)
	masked := Mask{}.With("2027", "hunter22", "s3cret").Value(original)

	if got := HiddenIn(original, masked); !slices.Equal(got, []string{"2027", "hunter22", "s3cret"}) {
		t.Errorf("got %q", got)
	}
}

func TestAHintIsFoundAtAnyOffsetAndAfterAnyFrame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shared := rapid.StringMatching(`[0-9]{0,300}`).Draw(t, "shared")
		after := rapid.StringMatching(`[0-9]{0,9}`).Draw(t, "after")
		hint := rapid.SampledFrom([]string{"TOKEn", "ghp_", `Key"`, " sk-"}).Draw(t, "hint")

		previous := shared + hint[:rapid.IntRange(0, 3).Draw(t, "shared of the hint")] + strings.Repeat("7", 40)
		if mayHoldCredential(previous) {
			t.Fatal("a hint was found in", previous)
		}
		if frame := shared + hint + after; !mayHoldCredential(frame) || !mayHoldCredentialAfter(previous, frame) {
			t.Fatal("no hint was found in", frame)
		}
	})
}
