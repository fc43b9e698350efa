package auth

import (
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/testkit/authtest"
)

const (
	runtimeARN = "arn:aws:bedrock-agentcore:eu-west-1:000000000000:runtime/made_up-1"
	escapedARN = "arn%3Aaws%3Abedrock-agentcore%3Aeu-west-1%3A000000000000%3Aruntime%2Fmade_up-1"
)

func TestTheRegionAndServiceAreInferredFromTheAddress(t *testing.T) {
	t.Setenv("AWS_REGION", "sa-east-1")
	t.Setenv("AWS_DEFAULT_REGION", "ca-central-1")

	for text, want := range map[string]string{
		"bedrock-agentcore.us-east-1.amazonaws.com/runtimes/" + escapedARN: "us-east-1 bedrock-agentcore",
		"bedrock-agentcore-fips.us-gov-west-1.amazonaws.com":               "us-gov-west-1 bedrock-agentcore",
		"bedrock-agentcore.cn-north-1.amazonaws.com.cn":                    "cn-north-1 bedrock-agentcore",
		"vpce-1.bedrock-agentcore.ap-southeast-2.vpce.amazonaws.com":       "ap-southeast-2 bedrock-agentcore",
		"abc.gateway.bedrock-agentcore.us-west-2.amazonaws.com":            "us-west-2 bedrock-agentcore",
		"ABC.Execute-API.eu-central-1.amazonaws.com:443":                   "eu-central-1 execute-api",
		"abc.lambda-url.us-east-2.on.aws":                                  "us-east-2 lambda",
		"proxy.test/runtimes/" + escapedARN + "/invocations":               "eu-west-1 bedrock-agentcore",
		"execute-api.us-east-1.amazonaws.com.proxy.test":                   "sa-east-1 bedrock-agentcore",
	} {
		if got := InferAWS("https://"+text, "file:card.json"); got.Region+" "+got.Service != want {
			t.Errorf("%s gives %+v, want %s", text, got, want)
		}
	}
}

func TestARuntimesARNStandsForItsURL(t *testing.T) {
	const runtimes = "https://bedrock-agentcore.eu-west-1.amazonaws.com/runtimes/"
	const want = runtimes + escapedARN + "/invocations/"

	for _, text := range []string{runtimeARN, runtimes + runtimeARN + "/invocations/", want} {
		if got := ExpandRuntimeARN(text); got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestAWSKeysAreRenewedWhenTheyAreDueAndTheOldOnesStayMasked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command is a POSIX shell's")
	}

	first := authtest.ExpiredKeys
	first.Expiration = time.Now().Add(time.Hour).Format(time.RFC3339)
	second := authtest.TemporaryKeys

	t.Setenv("PRINTED", first.JSON())
	p := newProcess(t)
	p.signIn(NewAWSCredential(AWS{Region: "eu-west-1"}, `echo "$PRINTED"`))

	t.Setenv("PRINTED", second.JSON())
	if got := p.sends(); !strings.Contains(got, first.ID) {
		t.Errorf("before they are due, it signs with %s", got)
	}

	cache := p.Profile().Credentials[0].cache
	secrets, _ := cache.get()
	if margin := time.Until(secrets.RenewAt); margin < 30*time.Minute || margin > time.Hour-renewalMargin {
		t.Errorf("they are due in %s", margin)
	}

	secrets.RenewAt = time.Now().Add(-time.Second)
	cache.set(secrets, nil)

	signer := p.signer()
	if got := authorization(signer); !strings.Contains(got, second.ID) || signer.SentValues() != nil {
		t.Errorf("once they are due, it signs with %s, and would send %q", got, signer.SentValues())
	}

	for _, secret := range []string{first.Secret, first.SessionToken, second.Secret, second.SessionToken} {
		if !slices.Contains(signer.Secrets, secret) {
			t.Errorf("%.30s is not masked", secret)
		}
	}
}

func TestAnyCredentialHasASessionAtAgentCoreOnly(t *testing.T) {
	p := newProcess(t)
	p.signIn(bearer("t0ken"))

	for path, want := range map[string]bool{"/runtimes/" + escapedARN + "/invocations/": true, "/invocations": false} {
		target := address("https://agent.test" + path)
		signer, _ := p.SignerFor(t.Context(), target)

		if _, header := signer.Sign(target, http.Header{}, false); (header.Get(sessionHeader) != "") != want {
			t.Errorf("%s gets %v", path, header)
		}
	}
}

func TestAQueryThatCannotBeSignedIsNotCutShort(t *testing.T) {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://agent.test/?a=1;2", nil)
	err := AWS{Region: "eu-west-1"}.sign(request, awsKeys{id: "made-up", secret: "made-up"})

	if err == nil || !strings.Contains(err.Error(), "query cannot be signed") {
		t.Errorf("got %v, with the query %q", err, request.URL.RawQuery)
	}
}
