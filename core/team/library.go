package team

import (
	"slices"
	"sync"

	"github.com/google/uuid"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
)

// Saved is one of the user's teams.
type Saved struct {
	ID string `json:"id"`
	// BuiltIn is the name of the built-in team that it began as, if any.
	BuiltIn string `json:"builtIn,omitempty"`
	// Source is its YAML as it was written, including comments.
	Source string `json:"yaml"`
	Team   `json:"-"`
}

// Library holds the saved teams. It is safe for concurrent use.
type Library struct {
	records kv.Records[Saved]
	events  *event.Bus

	// writeMu serializes changes, and is held while they are written to disk.
	writeMu sync.Mutex

	// mu guards teams, and is only held briefly.
	mu sync.Mutex
	// teams is replaced and never modified, so that List need not copy it.
	teams []Saved
}

// NewLibrary reads the saved teams. The library publishes LibraryChanged after each change.
func NewLibrary(bucket kv.Bucket, events *event.Bus) (*Library, error) {
	records := kv.Records[Saved]{Bucket: bucket}

	teams, err := records.All("")
	for i := range teams {
		teams[i].Team, _ = Parse([]byte(teams[i].Source)) // It was parsed before it was saved.
	}

	return &Library{records: records, events: events, teams: teams}, err
}

// List returns the teams in the order they were added. The caller must not change the slice.
func (l *Library) List() []Saved {
	l.mu.Lock()
	defer l.mu.Unlock()

	return l.teams
}

// Find returns the first team that passes a test.
func (l *Library) Find(test func(Saved) bool) (Saved, bool) {
	teams := l.List()
	if i := slices.IndexFunc(teams, test); i >= 0 {
		return teams[i], true
	}
	return Saved{}, false
}

// Get returns a team by its id.
func (l *Library) Get(id string) (Saved, bool) {
	return l.Find(func(s Saved) bool { return s.ID == id })
}

// setTeams replaces the list, and publishes the change.
func (l *Library) setTeams(teams []Saved) {
	l.mu.Lock()
	l.teams = teams
	l.mu.Unlock()

	l.events.Publish(LibraryChanged{})
}

// Save stores a team's source, as a new team if it has no id.
func (l *Library) Save(saved Saved) (Saved, error) {
	var err error
	saved.Team, err = Parse([]byte(saved.Source))
	if err != nil {
		return saved, err
	}
	if err := checkStorable(saved.Team); err != nil {
		return saved, err
	}

	if saved.ID == "" {
		saved.ID = newID()
	}

	l.writeMu.Lock()
	defer l.writeMu.Unlock()

	if err := l.records.Save(saved.ID, saved); err != nil {
		return saved, err
	}

	teams := slices.Clone(l.List())
	if i := slices.IndexFunc(teams, func(s Saved) bool { return s.ID == saved.ID }); i >= 0 {
		teams[i] = saved
	} else {
		teams = append(teams, saved)
	}
	l.setTeams(teams)

	return saved, nil
}

// newID returns an id that sorts after all earlier ones.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// checkStorable refuses a team that has no name, or a credential in a member's address.
func checkStorable(t Team) error {
	if t.Name == "" {
		return fault.New(fault.Usage, "The team has no name")
	}

	for _, member := range t.Members {
		if ref, _ := client.ParseRef(member.Agent); ref.Credentials() != nil {
			const message = "The address of %s holds a credential, which would be stored with the team"
			return fault.New(fault.Usage, message, ref.URL).
				WithHint("Add it as an agent, which puts that in the keychain, and leave it out here.")
		}
	}

	return nil
}

// Remove deletes a team. Its runs stay.
func (l *Library) Remove(id string) error {
	l.writeMu.Lock()
	defer l.writeMu.Unlock()

	if err := l.records.Delete(id); err != nil {
		return err
	}

	teams := slices.Clone(l.List())
	teams = slices.DeleteFunc(teams, func(s Saved) bool { return s.ID == id })
	l.setTeams(teams)

	return nil
}
