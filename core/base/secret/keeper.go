package secret

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Keeper remembers the secrets that each agent has been sent, any of which it may echo later.
// Its zero value is ready to use, and it is safe for concurrent use.
type Keeper struct {
	mu     sync.Mutex
	agents map[string]*agentSecrets
}

type agentSecrets struct {
	mask Mask
	// passwordFields are the names of the agent's password fields.
	passwordFields []string
	// sent and received hold the latest secrets that were found in frames rather than given to Protect.
	sent     recent
	received recent
	// pushSplicer tracks secrets that are split across the agent's push notifications.
	pushSplicer Splicer
}

func (k *Keeper) update(agent string, change func(*agentSecrets)) {
	k.mu.Lock()
	defer k.mu.Unlock()

	if k.agents == nil {
		k.agents = map[string]*agentSecrets{}
	}

	if k.agents[agent] == nil {
		k.agents[agent] = new(agentSecrets)
	}

	change(k.agents[agent])
}

func (k *Keeper) get(agent string) agentSecrets {
	k.mu.Lock()
	defer k.mu.Unlock()

	if state := k.agents[agent]; state != nil {
		return *state
	}

	return agentSecrets{}
}

// NewKeeper returns a keeper that knows one agent's secrets and password fields already.
func NewKeeper(agent string, mask Mask, passwordFields []string) *Keeper {
	return &Keeper{agents: map[string]*agentSecrets{agent: {mask: mask, passwordFields: passwordFields}}}
}

// Found returns the latest secrets that were found in an agent's frames, rather than given.
func (k *Keeper) Found(agent string) []string {
	k.mu.Lock()
	defer k.mu.Unlock()

	if state := k.agents[agent]; state != nil {
		return slices.Concat(state.sent, state.received)
	}

	return nil
}

// Protect adds to an agent's secrets.
func (k *Keeper) Protect(agent string, secrets ...string) {
	if len(secrets) == 0 {
		return
	}

	k.update(agent, func(state *agentSecrets) {
		state.mask = state.mask.With(secrets...)
		state.sent.remove(secrets)
		state.received.remove(secrets)
	})
}

// Forget drops a secret that is no longer valid, because each secret costs time on every frame.
func (k *Keeper) Forget(agent, secret string) {
	k.update(agent, func(state *agentSecrets) {
		state.mask = state.mask.Without(secret)
	})
}

// MaskFor returns the mask for an agent.
func (k *Keeper) MaskFor(agent string) Mask { return k.get(agent).mask }

// GivenMask is like MaskFor, but leaves out the secrets that were only found in frames.
func (k *Keeper) GivenMask(agent string) (given Mask) {
	k.update(agent, func(state *agentSecrets) {
		given = state.mask.Without(slices.Concat(state.sent, state.received)...)
	})

	return given
}

// Continue masks the part of a secret that a frame continues from the agent's earlier frames.
// It is for frames that cannot be held back until the next one arrives.
func (k *Keeper) Continue(agent, frame string) string {
	k.update(agent, func(state *agentSecrets) {
		ready := state.pushSplicer.Feed(state.mask, []string{frame})
		ready = append(ready, state.pushSplicer.Flush()...)
		frame = ready[0]
	})
	return frame
}

// Watch registers the names of password fields. With them, a password that was sent before this process started
// can be recovered as soon as the agent repeats the message that held it.
func (k *Keeper) Watch(agent string, fields ...string) {
	k.update(agent, func(state *agentSecrets) {
		all := slices.Concat(state.passwordFields, fields)
		slices.Sort(all)
		state.passwordFields = slices.Compact(all)
	})
}

// WatchMasked watches the fields that were masked in a recorded request.
func (k *Keeper) WatchMasked(agent, request string) {
	if !IsMasked(request) {
		return
	}

	fields := map[string]bool{}
	for value := range userFieldsOf(request) {
		if value.text == Masked {
			fields[value.key] = true
		}
	}

	k.Watch(agent, slices.Collect(maps.Keys(fields))...)
}

// These bound the secrets that were found in frames and are searched for in later ones, since each costs time on
// every frame. Any others are still masked where they have their name or their shape.
const (
	maxRecentSent     = 256
	maxRecentReceived = 32
)

// recent lists secrets, oldest first.
type recent []string

// add puts secrets in a mask, and takes out the oldest that are beyond a limit. It never takes out the new ones.
func (r *recent) add(mask Mask, secrets []string, limit int) Mask {
	added := slices.DeleteFunc(slices.Clone(secrets), mask.Has)
	slices.Sort(added)
	added = slices.Compact(added)

	if surplus := min(len(*r)+len(added)-limit, len(*r)); surplus > 0 && len(added) > 0 {
		mask = mask.Without((*r)[:surplus]...)
		*r = (*r)[surplus:]
	}

	*r = append(*r, added...)
	return mask.With(secrets...)
}

func (r *recent) remove(secrets []string) {
	*r = slices.DeleteFunc(*r, func(secret string) bool { return slices.Contains(secrets, secret) })
}

// Remember is like Protect, but keeps only the latest of the secrets that it is given.
func (k *Keeper) Remember(agent string, secrets ...string) {
	if len(secrets) > 0 {
		k.update(agent, func(state *agentSecrets) { state.mask = state.sent.add(state.mask, secrets, maxRecentSent) })
	}
}

// MaskSent returns a masked copy of a request. It remembers the request's secrets, which the agent may echo.
func (k *Keeper) MaskSent(agent, request string) string {
	k.Remember(agent, Find(request, maxRecentSent)...)
	return k.learnWatched(agent, []string{request}).Apply(request)
}

// MaskReceived returns a masked copy of a frame that is a whole response. A secret may be split across its parts.
func (k *Keeper) MaskReceived(agent, frame string) string {
	return k.MaskAllReceived(agent, []string{frame})[0]
}

// MaskAllReceived returns masked copies of consecutive frames. A secret may be split across them.
func (k *Keeper) MaskAllReceived(agent string, frames []string) []string {
	stream := k.NewStream(agent)
	return slices.Concat(stream.Feed(frames), stream.Flush())
}

// learnReceived remembers the credentials that the agent sends, unless they could be ordinary words.
func (k *Keeper) learnReceived(agent, frame string) {
	found := slices.DeleteFunc(Find(frame, maxRecentReceived), func(secret string) bool {
		return len(secret) < MinDistinctiveLength || strings.Contains(secret, " ")
	})

	if len(found) > 0 {
		k.update(agent, func(state *agentSecrets) {
			state.mask = state.received.add(state.mask, found, maxRecentReceived)
		})
	}
}

// learnWatched protects the values of the password fields in the frames' user messages, and returns the mask.
func (k *Keeper) learnWatched(agent string, frames []string) Mask {
	fields := k.get(agent).passwordFields

	var passwords []string
	for _, frame := range frames {
		if !mentionsAnyKey(frame, fields) {
			continue
		}

		for value := range userFieldsOf(frame) {
			if slices.Contains(fields, value.key) && strings.TrimSpace(value.text) != "" {
				passwords = append(passwords, strings.Clone(value.text))
			}
		}
	}

	k.Remember(agent, passwords...)
	return k.MaskFor(agent)
}

// mentionsAnyKey also finds a key whose quotes are escaped.
func mentionsAnyKey(frame string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return strings.Contains(frame, `"`+key+`"`) || strings.Contains(frame, `"`+key+`\"`)
	})
}

// userFieldsOf yields the values in the data of a frame's user messages, including JSON that was sent as text.
func userFieldsOf(frame string) iter.Seq[scalar] {
	return func(yield func(scalar) bool) {
		for value := range scalarsOf(frame) {
			if !value.fromUser {
				continue
			}
			if value.inContent && !yield(value) {
				return
			}

			_, quoted, hasObject := strings.Cut(value.text, "{")
			if value.inContent || value.key != "text" || !hasObject {
				continue
			}

			for inner := range scalarsOf(quoted) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}
