package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host/socket"
)

// The shop's rule, in tenths of the list price: each fair offer takes one off what it asks, down to
// a floor, and a lower offer is declined.
const (
	floorTenths = 8
	fairTenths  = 5
)

// bid is a frame of the negotiation, from either side.
type bid struct {
	Type    string      `json:"type"`
	Title   string      `json:"title,omitempty"`
	Price   json.Number `json:"price,omitempty"`
	Message string      `json:"message,omitempty"`
	// Example is a frame that the client could send next.
	Example *bid `json:"example,omitempty"`
}

var openingBid = &bid{Type: "offer", Title: "Frankenstein", Price: "7"}

// haggle is what one socket has negotiated: the tenths taken off each title that is still in talks.
type haggle map[string]int

func negotiate(w http.ResponseWriter, r *http.Request) {
	socket.Serve(w, r, socket.Options{}, func(_ context.Context, conn *socket.Conn) {
		say := func(b bid) { conn.Send([]byte(sampled(b).String())) }
		say(bid{Type: "greeting", Message: "Name a book and your price in dollars. Nothing is really sold.", Example: openingBid})
		talks := haggle{}
		for frame := range conn.Messages {
			say(talks.answer(frame))
		}
	})
}

func badFrame(why string) bid { return bid{Type: "error", Message: why, Example: openingBid} }

func (h haggle) answer(data []byte) bid {
	frame, err := jsondoc.ParseFile(data)
	if err != nil {
		return badFrame("The frame is not JSON: " + err.Error())
	}

	offer := number(frame.Get("price"), 0)
	title := frame.Get("title").Str()
	switch {
	case frame.Get("type").Str() != "offer":
		return badFrame(`Send an object whose type is "offer".`)
	case title == "" || len(title) > 200:
		return badFrame("An offer needs the title of a book.")
	case offer <= 0:
		return badFrame("An offer needs a price: a number above 0.")
	}

	b, problem := findBook(title)
	if problem != "" {
		return badFrame(problem)
	}

	return h.weigh(b, offer)
}

func (h haggle) weigh(b book, offer float64) bid {
	share := func(tenths int) float64 { return math.Round(b.dollars()*float64(tenths)*10) / 100 }
	switch {
	case b.Stock == 0:
		return bid{Type: "declined", Title: b.Title, Message: "It is out of stock."}
	case offer < share(fairTenths):
		return bid{Type: "declined", Title: b.Title, Message: fmt.Sprintf("That is under half of the list price of $%s.", b.Price)}
	}

	h[b.Title] = min(h[b.Title]+1, 10-floorTenths)
	asked := share(10 - h[b.Title])
	if offer >= asked {
		delete(h, b.Title)
		return bid{Type: "accepted", Title: b.Title, Price: money(min(offer, b.dollars())), Message: "It is a deal."}
	}

	return bid{
		Type: "counter", Title: b.Title, Price: money(asked), Message: fmt.Sprintf("The list price is $%s, but you can have it for $%s.", b.Price, money(asked)),
		Example: &bid{Type: "offer", Title: b.Title, Price: money(asked)},
	}
}
