package trip

// Service is one part of a trip, which has a specialist of its own.
type Service int

// The services, in the order in which a plan lists them.
const (
	Flights Service = iota
	Hotel
	Car
	Weather
	// ServiceCount is the length of an array that has an item for each service.
	ServiceCount
)

// Name returns a service as a sentence names it.
func (s Service) Name(l Language) string {
	switch s {
	case Flights:
		return l.Say("flights", "voos")
	case Hotel:
		return "hotel"
	case Car:
		return l.Say("car", "carro")
	default:
		return l.Say("weather", "previsão do tempo")
	}
}
