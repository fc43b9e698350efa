package offer

import (
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"a2adesk/core/serve/demo/trip/place"
)

// Rung is one offer of a service.
type Rung struct {
	Price float64
	// Fits is set if it meets all that was asked for, apart from its price.
	Fits bool
}

// Ladder has a service's offers, cheapest first. An offer has the same position for every trip, so that "cheaper"
// still holds after a change of city or dates.
type Ladder []Rung

// Nearest returns the offer that fits and is closest to a position, preferring a cheaper one. It is -1 if none fits.
func (l Ladder) Nearest(position int) int {
	for distance := range l {
		for _, i := range []int{position - distance, position + distance} {
			if i >= 0 && i < len(l) && l[i].Fits {
				return i
			}
		}
	}
	return -1
}

// Climb goes some offers up or down from a position, as far as there are any that fit.
func (l Ladder) Climb(position, steps int) int {
	direction := 1
	if steps < 0 {
		direction = -1
	}

	for i := position + direction; steps != 0 && i >= 0 && i < len(l); i += direction {
		if l[i].Fits {
			position = i
			steps -= direction
		}
	}

	return position
}

// Within goes down from a position until the price is within a limit, or nothing is cheaper.
func (l Ladder) Within(position int, limit float64) int {
	for l[position].Price > limit {
		cheaper := l.Climb(position, -1)
		if cheaper == position {
			break
		}
		position = cheaper
	}
	return position
}

// Random gives the same numbers for the same words, so that a request always has the same answer.
func Random(words ...string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(place.Fold(strings.Join(words, "/"))))

	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}
