package secret

import (
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// Keeper remembers the secrets that each agent has been sent, any of which it may echo later.
// Its zero value is ready, and it is safe for concurrent use.
type Keeper struct {
	mu     sync.Mutex
	agents map[string]known
}

type known struct {
	mask Mask
	// fields are the names of the agent's password fields.
	fields []string
	// pushed follows the texts of its webhook calls.
	pushed Splicer
}

func (k *Keeper) change(agent string, change func(*known)) {
	k.mu.Lock()
	defer k.mu.Unlock()

	if k.agents == nil {
		k.agents = map[string]known{}
	}

	entry := k.agents[agent]
	change(&entry)
	k.agents[agent] = entry
}

func (k *Keeper) of(agent string) known {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.agents[agent]
}

// Protect adds to an agent's secrets.
func (k *Keeper) Protect(agent string, secrets ...string) {
	k.change(agent, func(entry *known) { entry.mask = entry.mask.With(secrets...) })
}

// Forget drops a secret that opens nothing any more, since each one costs time on every frame.
func (k *Keeper) Forget(agent, secret string) {
	k.change(agent, func(entry *known) { entry.mask = entry.mask.Without(secret) })
}

// Of returns the mask for an agent.
func (k *Keeper) Of(agent string) Mask { return k.of(agent).mask }

// Continue masks a frame that cannot wait for the next, as the latest of a series from an agent.
func (k *Keeper) Continue(agent, frame string) string {
	k.change(agent, func(entry *known) {
		frame = append(entry.pushed.Take(entry.mask, []string{frame}), entry.pushed.Flush()...)[0]
	})
	return frame
}

// Watch names password fields. A password that was sent before this process began is known again
// from the first time that the agent shows the message which held it.
func (k *Keeper) Watch(agent string, fields ...string) {
	k.change(agent, func(entry *known) {
		entry.fields = slices.Compact(slices.Sorted(slices.Values(slices.Concat(entry.fields, fields))))
	})
}

// WatchMasked watches the fields that were masked in a recorded request.
func (k *Keeper) WatchMasked(agent, request string) {
	if strings.Contains(request, Masked) {
		eachUserField(request, func(name string, value *jsondoc.Value) {
			if value.Str() == Masked {
				k.Watch(agent, name)
			}
		})
	}
}

// Learn takes the passwords out of any of the user's messages that some frames repeat, and returns the mask.
func (k *Keeper) Learn(agent string, frames ...string) Mask {
	fields := k.of(agent).fields
	for i := 0; i < len(frames) && len(fields) > 0; i++ {
		if slices.ContainsFunc(fields, func(name string) bool { return strings.Contains(frames[i], `"`+name+`"`) }) {
			eachUserField(frames[i], func(name string, value *jsondoc.Value) {
				if kind := value.Kind(); slices.Contains(fields, name) && (kind == jsondoc.String || kind == jsondoc.Number) && value.Str() != Masked {
					k.Protect(agent, value.Text())
				}
			})
		}
	}

	return k.Of(agent)
}

// eachUserField visits the members of the data in a frame's messages from the user.
func eachUserField(frame string, visit func(name string, value *jsondoc.Value)) {
	var walk func(v *jsondoc.Value, fromUser, inData bool)
	walk = func(v *jsondoc.Value, fromUser, inData bool) {
		fromUser = fromUser || strings.HasSuffix(strings.ToLower(v.Get("role").Str()), "user")
		v.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
			if inData {
				visit(key, child)
			}
			walk(child, fromUser, inData || fromUser && key == "data")
			return child
		})
	}

	doc, _ := jsondoc.Parse(frame)
	walk(doc, false, false)
}
