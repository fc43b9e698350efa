// Command load-agent is an A2A 1.0 agent that is faster than any client, so that timings measure
// the client. It prints its URL, and answers streaming sends on every binding.
//
// The text of the message picks the load:
//
//	flood N        N status updates, each with a short message
//	chunks N       one text artifact in N appended chunks
//	tokens N       one text in N status updates, with the metadata that ADK for Python gives each
//	rate R S       R status updates a second for S seconds
//	big MB         one text artifact of MB megabytes on a single line
//	markdown N R   an answer of N tokens, with R tokens a second, or in one frame if R is 0
//
// In place of markdown, the words paragraph, list, table and code make the whole answer one such block.
//
// A load is encoded once and then kept, so send it once on a binding to warm up before timing.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2apb/v1"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}

	routes := http.NewServeMux()
	routes.Handle("GET /.well-known/agent-card.json", serveCard(listener.Addr()))
	routes.HandleFunc("POST /{$}", serveJSONRPC)
	routes.HandleFunc("POST /rest/message:stream", serveREST)
	routes.HandleFunc("POST "+a2apb.A2AService_SendStreamingMessage_FullMethodName, serveGRPC)
	routes.HandleFunc("GET /ws", serveWebSocket)
	server := http.Server{Handler: routes, Protocols: new(http.Protocols)}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	fmt.Printf("http://%s/\n", listener.Addr())
	log.Fatal(server.Serve(listener))
}
