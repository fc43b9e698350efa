package shell_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/testkit/agenttest"
)

func TestTheWindowAsksWhichAgentOfAHostIsMeant(t *testing.T) {
	answers := map[string]string{"To the address that I gave": "POST /support", "To Stand-in": "POST /rpc"}

	for answer, want := range answers {
		host := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
		d := open(t, host.URL+"/support")
		d.Sees("may be another agent's", "Where should messages go?")
		d.sendsText("hi")
		d.Sees("Nothing was sent")

		d.restart("")
		d.Sees("Where should messages go?")
		d.Clicks(answer)
		d.Sees("Custom")
		d.DoesNotSee("Where should messages go?")
		d.sendsText("hi")
		d.Sees("Completed")

		if sent := host.Requests(); len(sent) != 1 || sent[0].Line != want {
			t.Errorf("%s: sent %v", answer, sent)
		}

		// The bare host is another entry in the list, so the answer does not apply to it.
		d.restart(host.URL)
		d.Sees(host.URL + "/rpc")
		d.DoesNotSee("Custom")
		d.quit()
	}
}

func TestAnotherVersionIsOneClickAway(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "message/stream" {
			agenttest.CompleteAtOnce(request, reply)
			return
		}
		reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32601,"message":"No such method"}}`)
	})

	d := open(t, agent.URL)
	d.sendsText("hi")
	d.Clicks("Use A2A 0.3 and send again")
	d.Sees("Completed", "JSON-RPC · 0.3")

	if calls := agent.Calls(); calls != "SendStreamingMessage, message/stream" {
		t.Errorf("got %s", calls)
	}
}

func TestARequiredExtensionIsTurnedOnBeforeOrAfterARefusal(t *testing.T) {
	const notice = "The agent requires an extension: urn:pay"
	agent := agenttest.Start(t, agenttest.RequiringExtension("urn:pay"), agenttest.DemandExtension("urn:pay"))

	before := open(t, agent.URL)
	before.Sees(notice)
	before.Clicks("Turn it on")
	before.DoesNotSee(notice)
	before.sendsText("hi")
	before.Sees("Completed")
	before.quit()

	after := open(t, agent.URL)
	after.sendsText("hi")
	after.Sees("Extension needed")
	after.Clicks("Turn on urn:pay and send again")
	after.Sees("Completed")
	after.DoesNotSee(notice)
}

func TestARunShowsTheInterfaceThatWasUsed(t *testing.T) {
	dead := httptest.NewServer(nil)
	dead.Close()

	first := `"supportedInterfaces":[{"url":"` + dead.URL + `","protocolBinding":"GRPC"},`
	text := strings.Replace(agenttest.WithSkill(""), `"supportedInterfaces":[`, first, 1)
	d := open(t, agenttest.Start(t, text, agenttest.CompleteAtOnce).URL)

	d.sendsText("hi")
	d.Sees("Completed", "stream · JSON-RPC")
	d.Clicks("Findings")
	d.Sees("The card's first interface, gRPC · 1.0")
}

func TestAFileOnTheProtobufOf03WaitsForItsForm(t *testing.T) {
	text := strings.NewReplacer("JSONRPC", "HTTP+JSON", `"1.0"`, `"0.3"`).Replace(agenttest.WithSkill(""))
	agent := agenttest.Start(t, text, agenttest.CompleteAtOnce)

	d := open(t, agent.URL)
	d.Sees("No messages yet")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(d.fileOf("hi"))})
	d.Presses(fyne.KeyReturn)
	d.Clicks("Send it in base64")
	d.Sees("Completed")

	const twiceEncoded = "YUdrPQ=="
	sent := agent.Requests()
	if len(sent) != 1 || sent[0].At("/message/content/0/file/fileWithBytes").Str() != twiceEncoded {
		t.Errorf("sent %v", sent)
	}
}
