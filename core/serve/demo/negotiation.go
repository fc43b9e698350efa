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

// The shop's pricing, in tenths of the list price. An offer below minOfferTenths is declined. Any other
// lowers the asking price by one tenth, down to minPriceTenths.
const (
	minPriceTenths = 8
	minOfferTenths = 5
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

var exampleOffer = &bid{Type: "offer", Title: "Frankenstein", Price: "7"}

// negotiation is the state of one WebSocket.
type negotiation struct {
	// discountTenths has the discount so far on each title that is still being negotiated.
	discountTenths map[string]int
}

func serveNegotiation(w http.ResponseWriter, r *http.Request) {
	socket.Serve(w, r, socket.Options{}, func(_ context.Context, conn *socket.Conn) {
		send := func(b bid) {
			conn.Send([]byte(encodeSample(b).String()))
		}

		send(bid{
			Type:    "greeting",
			Message: "Name a book and your price in dollars. Nothing is really sold.",
			Example: exampleOffer,
		})

		n := negotiation{discountTenths: map[string]int{}}
		for frame := range conn.Messages {
			send(n.answerFrame(frame))
		}
	})
}

func errorBid(message string) bid {
	return bid{Type: "error", Message: message, Example: exampleOffer}
}

func (n negotiation) answerFrame(data []byte) bid {
	frame, err := jsondoc.ParseFile(data)
	if err != nil {
		return errorBid("The frame is not JSON: " + err.Error())
	}

	offer := numberOr(frame.Get("price"), 0)
	title := frame.Get("title").Str()
	switch {
	case frame.Get("type").Str() != "offer":
		return errorBid(`Send an object whose type is "offer".`)
	case title == "" || len(title) > 200:
		return errorBid("An offer needs the title of a book.")
	case offer <= 0:
		return errorBid("An offer needs a price: a number above 0.")
	}

	b, problem := findBook(title)
	if problem != "" {
		return errorBid(problem)
	}

	return n.answerOffer(b, offer)
}

func (n negotiation) answerOffer(b book, offer float64) bid {
	if b.Stock == 0 {
		return bid{Type: "declined", Title: b.Title, Message: "It is out of stock."}
	}
	if offer < tenthsOfPrice(b, minOfferTenths) {
		message := fmt.Sprintf("That is under half of the list price of $%s.", b.Price)
		return bid{Type: "declined", Title: b.Title, Message: message}
	}

	discount := min(n.discountTenths[b.Title]+1, 10-minPriceTenths)
	n.discountTenths[b.Title] = discount
	askingPrice := tenthsOfPrice(b, 10-discount)

	if offer >= askingPrice {
		delete(n.discountTenths, b.Title)
		return bid{
			Type:    "accepted",
			Title:   b.Title,
			Price:   money(min(offer, b.dollars())),
			Message: "It is a deal.",
		}
	}

	price := money(askingPrice)

	return bid{
		Type:    "counter",
		Title:   b.Title,
		Price:   price,
		Message: fmt.Sprintf("The list price is $%s, but you can have it for $%s.", b.Price, price),
		Example: &bid{Type: "offer", Title: b.Title, Price: price},
	}
}

// tenthsOfPrice returns a share of a book's list price, rounded to the cent.
func tenthsOfPrice(b book, tenths int) float64 {
	return math.Round(b.dollars()*float64(tenths)*10) / 100
}
