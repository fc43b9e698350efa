package demo

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
)

// The tools that need the user's approval.
const (
	bookHotelTool     = "book_hotel"
	deleteBookingTool = "delete_booking"
)

type booking struct {
	ID    string      `json:"id"`
	Kind  string      `json:"kind"`
	City  string      `json:"city"`
	What  string      `json:"what"`
	Euros json.Number `json:"euros"`
}

type bookingList struct {
	Bookings []booking `json:"bookings"`
}

type listBookingsArgs struct {
	City string `json:"city,omitempty"`
}

type bookHotelArgs struct {
	Hotel string `json:"hotel"`
	stay
	Euros json.Number `json:"euros"`
}

type deleteBookingArgs struct {
	Booking string `json:"booking"`
}

type deletedBooking struct {
	Deleted string `json:"deleted"`
}

// kindsByWord has the words by which the user may point at a booking.
var kindsByWord = map[string]string{
	"hotel": "hotel", "room": "hotel", "stay": "hotel",
	"train": "train", "airport": "train",
	"tour": "tour", "walking": "tour",
}

// fits reports whether a booking is all that a query says of it.
func (b booking) fits(q query) bool {
	for _, word := range q.words {
		if kind, isKind := kindsByWord[word]; isKind && kind != b.Kind {
			return false
		}
	}

	return strings.HasPrefix(b.What, q.hotel) &&
		(q.city == "" || q.city == b.City) &&
		(q.bookingID == "" || q.bookingID == b.ID)
}

func filterBookings(bookings []booking, keep func(booking) bool) []booking {
	return slices.DeleteFunc(append([]booking{}, bookings...), func(b booking) bool { return !keep(b) })
}

// listBookings calls the tool that lists the bookings in a city, or all of them if the city is empty.
func (t *conciergeTurn) listBookings(thought, city string) []booking {
	found := filterBookings(t.recall().bookings, func(b booking) bool { return b.fits(query{city: city}) })

	call := newFunctionCall("list_bookings", listBookingsArgs{City: city})
	t.callTool(thought, call, toJSON(bookingList{Bookings: found}))

	return found
}

// showBookings makes some bookings the ones that "it" or "the hotel" refers to.
func (t *conciergeTurn) showBookings(bookings ...booking) {
	var ids []string
	for _, b := range bookings {
		ids = append(ids, b.ID)
	}

	t.remember(func(c *conversation) { c.shownBookings = ids })
}

func (t *conciergeTurn) tellBookings(q query) {
	found := t.listBookings("The user asks about their bookings. I need the list.", q.city)
	t.rememberLookup(q)
	t.showBookings(found...)

	place := ""
	if q.city != "" {
		place = " in " + q.city
	}

	response := toJSON(bookingList{Bookings: found})
	if len(found) == 0 {
		t.reportLookup(q, response, "You have no bookings"+place+".")
		return
	}

	total := 0.0
	for _, b := range found {
		euros, _ := b.Euros.Float64() // It was made from one.
		total += euros
	}

	summary := fmt.Sprintf("You spent **€%s** on %s%s:", money(total), human.Count(len(found), "booking"), place)
	t.reportLookup(q, response, summary, bookingTable(found, q.city == ""))
}

func bookingTable(bookings []booking, withCities bool) string {
	rows := make([]string, len(bookings))
	for i, b := range bookings {
		what := b.What
		if withCities {
			what = b.City + ": " + what
		}
		rows[i] = fmt.Sprintf("%s | %s | €%s", b.ID, what, b.Euros)
	}

	return markdownTable("Booking | What | Amount", "--- | --- | --:", rows)
}

// proposeCancellation asks for approval if the query points at exactly one booking. Those that were spoken of last
// come first.
func (t *conciergeTurn) proposeCancellation(q query) {
	known := t.recall()
	matches := filterBookings(known.bookings, func(b booking) bool {
		return b.fits(q) && slices.Contains(known.shownBookings, b.ID)
	})
	if len(matches) == 0 {
		listed := t.listBookings("I have to find the booking first.", q.city)
		matches = filterBookings(listed, func(b booking) bool { return b.fits(q) })
	}

	switch len(matches) {
	case 0:
		t.report("No booking fits.", "I found no such booking, so I cancelled nothing.")
	case 1:
		b := matches[0]
		t.showBookings(b)
		t.requestConfirmation(
			fmt.Sprintf("The %s is booking %s, so that is the one to delete.", b.Kind, b.ID),
			fmt.Sprintf("Cancel %s in %s (%s)?", b.ID, b.City, b.What),
			newFunctionCall(deleteBookingTool, deleteBookingArgs{Booking: b.ID}),
		)
	default:
		t.showBookings(matches...)
		question := fmt.Sprintf("That could be any of these. Say which, as in “Cancel %s”.", matches[0].ID)
		t.report("Several bookings fit, and I should not guess.", question, bookingTable(matches, true))
	}
}

// deleteBooking runs an approved call.
func (t *conciergeTurn) deleteBooking(call functionCall) {
	var args deleteBookingArgs
	_ = json.Unmarshal(call.Args, &args) // The call is our own.
	t.pause(toolDuration)

	var deleted []booking
	t.remember(func(c *conversation) {
		deleted = filterBookings(c.bookings, func(b booking) bool { return b.ID == args.Booking })
		c.bookings = filterBookings(c.bookings, func(b booking) bool { return b.ID != args.Booking })
	})

	if len(deleted) == 0 {
		t.sendResponse(call, toJSON(toolError{Error: "There is no such booking."}))
		t.report("The tool failed.", "There is no booking "+args.Booking+" any more, so I cancelled nothing.")
		return
	}

	b := deleted[0]
	t.sendResponse(call, toJSON(deletedBooking{Deleted: b.ID}))
	t.report("The booking is gone.",
		fmt.Sprintf("I cancelled **%s** in %s (%s). You get **€%s** back.", b.ID, b.City, b.What, b.Euros))
}

func (t *conciergeTurn) proposeBooking(wanted stay, chosen hotel) {
	args := bookHotelArgs{Hotel: chosen.Name, stay: wanted, Euros: wanted.total(chosen)}

	t.requestConfirmation(
		"That is "+chosen.Name+", so that is the one to book.",
		fmt.Sprintf("Book %s in %s, %s, for €%s?", chosen.Name, wanted.City, wanted, args.Euros),
		newFunctionCall(bookHotelTool, args),
	)
}

// bookHotel runs an approved call.
func (t *conciergeTurn) bookHotel(call functionCall) {
	var args bookHotelArgs
	_ = json.Unmarshal(call.Args, &args) // The call is our own.
	t.pause(toolDuration)

	what := args.Hotel + ", " + human.Count(args.Nights, "night")
	made := booking{Kind: "hotel", City: args.City, What: what, Euros: args.Euros}
	t.remember(func(c *conversation) {
		if len(c.bookings) < maxBookings {
			c.lastBookingNumber++
			made.ID = "B-" + strconv.Itoa(c.lastBookingNumber)
			c.bookings = append(slices.Clone(c.bookings), made)
		}
	})

	if made.ID == "" {
		t.sendResponse(call, toJSON(toolError{Error: "There are too many bookings."}))
		t.report("The tool failed.", fmt.Sprintf("I booked nothing, because I keep at most %d bookings.", maxBookings))
		return
	}

	t.showBookings(made)
	t.sendResponse(call, toJSON(made))
	t.report("The room is booked.",
		fmt.Sprintf("I booked **%s** in %s.", args.Hotel, args.City),
		fmt.Sprintf("- **Booking:** %s\n- **Stay:** %s\n- **Total:** €%s", made.ID, args.stay, made.Euros))
}
