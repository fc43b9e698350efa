package workspace

import (
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/auth"
)

// SecretPrefix starts the only variables of the process that a workspace can read, and only as its secrets.
const SecretPrefix = "A2ADESK_VAR_"

// The sources of a secret.
const (
	FromKeychain = "the keychain"
	// FromMemory is for a secret that the keychain did not take. It lasts until the program ends.
	FromMemory = "memory"
)

// secretNames also has the given variables that are named or shaped like credentials, whatever the file says.
func (e *Environment) secretNames() []string {
	names := slices.Concat(e.Workspace.Secrets, e.Workspace.manager.given.Secrets)
	for _, v := range e.Workspace.manager.given.Variables {
		named := jsondoc.NewObject(jsondoc.Pair(v.Name, jsondoc.NewString(v.Text)))
		if secret.Find(named.String(), 1) != nil {
			names = append(names, v.Name)
		}
	}

	return names
}

func (e *Environment) secretVariable(name string, destinations []string) variable.Variable {
	read := func() (string, error) { return e.readSecretFor(name, destinations) }
	return variable.Variable{Name: name, Source: "secret", ReadSecret: read}
}

func (e *Environment) readSecretFor(name string, destinations []string) (string, error) {
	what := "The secret {{" + name + "}}"
	if len(destinations) == 0 || slices.Contains(destinations, "") {
		return "", fault.New(fault.Usage, "%s cannot be used here, since it is not known where it would go", what).
			WithHint("A secret can be in a message, in its metadata or in a header, but not in an address.")
	}

	value, source := e.givenSecret(name)

	check := e.checkApproved
	if source != "" {
		check = e.CheckGiven
	}

	// With no workspace, a value goes where the command's other credentials would.
	if source == "" || !e.Workspace.IsDefault || e.Workspace.manager.given.IsDelegated {
		for _, destination := range destinations {
			if err := check(what, destination); err != nil {
				return "", err
			}
		}
	}

	if source != "" {
		return value, nil
	}

	return e.keptSecret(name)
}

// givenSecret returns a secret that this process was given, or an empty source.
func (e *Environment) givenSecret(name string) (value, source string) {
	given := e.Workspace.manager.given
	for _, v := range slices.Backward(given.Variables) {
		if v.Name == name {
			return v.Text, v.Source
		}
	}

	if given.Getenv != nil {
		for _, spelling := range []string{SecretPrefix + name, SecretPrefix + strings.ToUpper(name)} {
			if value := given.Getenv(spelling); value != "" {
				return value, spelling
			}
		}
	}

	return "", ""
}

func (e *Environment) keptSecret(name string) (string, error) {
	stored, err := e.loadConsent()
	if err != nil {
		return "", err
	}

	cache := &e.Workspace.manager.secrets
	key := secretKey{owner: e.key(), name: name, stamp: stored.Secrets[name]}
	if value, isCached := cache.get(key); isCached {
		return value, nil
	}

	if key.stamp == "" {
		return "", e.missingSecret(name)
	}

	value, err := auth.ReadSecret(key.owner, name)
	if err != nil {
		return "", e.missingSecret(name).WithDetails("The keychain says: " + err.Error())
	}

	cache.put(key, value)
	return value, nil
}

// MissingSecret is the cause of the fault for a secret that has no value.
type MissingSecret struct {
	Environment *Environment
	Name        string
}

func (m *MissingSecret) Error() string { return "the secret " + m.Name + " has no value" }

func (e *Environment) missingSecret(name string) *fault.Fault {
	where := ""
	if e.Name != "" {
		where = " in " + e.Name
	}

	return fault.New(fault.Usage, "The secret {{%s}} has no value%s", name, where).
		WithCause(&MissingSecret{Environment: e, Name: name})
}

// SecretSource says where a secret's value comes from, or is "" if it has none. It reads a file, but not the keychain.
func (e *Environment) SecretSource(name string) string {
	if _, source := e.givenSecret(name); source != "" {
		return source
	}

	stored, _ := e.loadConsent() // Using the secret reports the error.
	if stored.Secrets[name] != "" {
		return FromKeychain
	}
	if _, isCached := e.Workspace.manager.secrets.get(secretKey{owner: e.key(), name: name}); isCached {
		return FromMemory
	}

	return ""
}

// SetSecret keeps a secret's value for this environment in the keychain. If that fails, the value is kept in memory.
func (e *Environment) SetSecret(name, value string) error {
	key := secretKey{owner: e.key(), name: name}

	keychainErr := auth.SaveSecret(key.owner, name, value)
	if keychainErr == nil {
		key.stamp = rand.Text()
	}

	e.Workspace.manager.secrets.put(key, value)
	if err := e.setStamp(name, key.stamp); err != nil || keychainErr == nil {
		return err
	}

	return fault.New(fault.Storage, "The keychain did not take the secret").WithDetails(keychainErr.Error())
}

// DeleteSecret forgets a secret's value.
func (e *Environment) DeleteSecret(name string) error {
	if e.SecretSource(name) == FromKeychain {
		if err := auth.DeleteSecret(e.key(), name); err != nil {
			return fault.New(fault.Storage, "The keychain did not delete the secret").WithDetails(err.Error())
		}
	}

	e.Workspace.manager.secrets.forget(secretKey{owner: e.key(), name: name})
	return e.setStamp(name, "")
}

func (e *Environment) setStamp(name, stamp string) error {
	return e.updateConsent(func(c *consent) {
		if c.Secrets == nil {
			c.Secrets = map[string]string{}
		}

		c.Secrets[name] = stamp
		if stamp == "" {
			delete(c.Secrets, name)
		}
	})
}

// secretKey has no stamp for a value that is only in memory.
type secretKey struct {
	owner string
	name  string
	stamp string
}

// secretCache saves opening the keychain for each request.
type secretCache struct {
	mu     sync.Mutex
	values map[secretKey]string
}

func (c *secretCache) get(key secretKey) (value string, isCached bool) {
	c.mu.Lock()
	defer c.mu.Unlock()

	value, isCached = c.values[key]
	return value, isCached
}

func (c *secretCache) put(key secretKey, value string) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if c.values == nil {
		c.values = map[secretKey]string{}
	}
	c.values[key] = value
}

func (c *secretCache) forget(key secretKey) {
	c.mu.Lock()
	defer c.mu.Unlock()

	delete(c.values, key)
}

func (c *secretCache) all() []string {
	c.mu.Lock()
	defer c.mu.Unlock()

	return slices.Collect(maps.Values(c.values))
}
