# It has no steps, so each plan comes from the members' cards.
name: Trip planning
description: Asks each specialist that has something to say about a trip, and puts their answers into one plan.
request: Plan a trip to Seattle next week
members:
  - agent: demo:weather
  - agent: demo:flights
  - agent: demo:hotels
  - agent: demo:cars
  - agent: demo:itinerary
fallback: [Weather, Flights, Hotels]
finally: Itinerary
