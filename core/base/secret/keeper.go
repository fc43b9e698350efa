package secret

import (
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// Keeper remembers the secrets that each agent has been sent, any of which it may echo later.
// Its zero value is ready to use, and it is safe for concurrent use.
type Keeper struct {
	mu     sync.Mutex
	agents map[string]agentSecrets
}

type agentSecrets struct {
	mask Mask
	// passwordFields are the names of the agent's password fields.
	passwordFields []string
	// pushSplicer tracks secrets that are split across the agent's push notifications.
	pushSplicer Splicer
}

func (k *Keeper) update(agent string, change func(*agentSecrets)) {
	k.mu.Lock()
	defer k.mu.Unlock()

	if k.agents == nil {
		k.agents = map[string]agentSecrets{}
	}

	state := k.agents[agent]
	change(&state)
	k.agents[agent] = state
}

func (k *Keeper) get(agent string) agentSecrets {
	k.mu.Lock()
	defer k.mu.Unlock()

	return k.agents[agent]
}

// Protect adds to an agent's secrets.
func (k *Keeper) Protect(agent string, secrets ...string) {
	k.update(agent, func(state *agentSecrets) {
		state.mask = state.mask.With(secrets...)
	})
}

// Forget drops a secret that is no longer valid, because each secret costs time on every frame.
func (k *Keeper) Forget(agent, secret string) {
	k.update(agent, func(state *agentSecrets) {
		state.mask = state.mask.Without(secret)
	})
}

// Of returns the mask for an agent.
func (k *Keeper) Of(agent string) Mask { return k.get(agent).mask }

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
	if !strings.Contains(request, Masked) {
		return
	}

	visitUserFields(request, func(name string, value *jsondoc.Value) {
		if value.Str() == Masked {
			k.Watch(agent, name)
		}
	})
}

// Learn protects the passwords in any user messages that the frames repeat, and returns the agent's mask.
func (k *Keeper) Learn(agent string, frames ...string) Mask {
	fields := k.get(agent).passwordFields
	for _, frame := range frames {
		if !mentionsAnyKey(frame, fields) {
			continue
		}

		visitUserFields(frame, func(name string, value *jsondoc.Value) {
			canBePassword := value.Kind() == jsondoc.String || value.Kind() == jsondoc.Number
			if canBePassword && slices.Contains(fields, name) && value.Str() != Masked {
				k.Protect(agent, value.Text())
			}
		})
	}

	return k.Of(agent)
}

func mentionsAnyKey(frame string, keys []string) bool {
	for _, key := range keys {
		if strings.Contains(frame, `"`+key+`"`) {
			return true
		}
	}
	return false
}

// visitUserFields visits every field in the data parts of a frame's user messages.
func visitUserFields(frame string, visit func(name string, value *jsondoc.Value)) {
	var walk func(v *jsondoc.Value, fromUser, inData bool)
	walk = func(v *jsondoc.Value, fromUser, inData bool) {
		if !fromUser {
			role := strings.ToLower(v.Get("role").Str())
			fromUser = strings.HasSuffix(role, "user")
		}

		v.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
			if inData {
				visit(key, child)
			}

			startsData := fromUser && key == "data"
			walk(child, fromUser, inData || startsData)
			return child
		})
	}

	doc, _ := jsondoc.Parse(frame)
	walk(doc, false, false)
}
