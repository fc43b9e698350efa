package agents_test

import (
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/agents"
	"a2adesk/storage"
)

// sharedKey is where other processes look for the copy.
const sharedKey = "agents"

// readShared reads the copy as another process would, without the store.
func (f *fixture) readShared() agents.SharedSettings {
	f.t.Helper()

	shared, err := agents.ReadSharedSettings(storage.AgentSettings(f.folder))
	must(f.t, err)

	return shared
}

func (f *fixture) sharedTenants() []string {
	f.t.Helper()

	var tenants []string
	for _, record := range f.readShared() {
		tenants = append(tenants, record.Preference.Tenant)
	}
	return tenants
}

func (f *fixture) setTenant(id, tenant string) {
	f.t.Helper()
	f.edit(id, func(r *agents.Record) { r.Preference.Tenant = tenant })
}

func (f *fixture) hasSharedCopy() bool {
	f.t.Helper()

	data, err := storage.AgentSettings(f.folder).Get(sharedKey)
	must(f.t, err)

	return data != nil
}

func TestTheSharedCopyHasOnlyAgentsWithSettings(t *testing.T) {
	f := newFixture(t)
	plain := f.add(startAgent(t, "Plain").URL)
	withTenant := f.add(startAgent(t, "Tenant").URL)
	withSchema := f.add(writeCardFile(t, newCard("Schema", newSkill("s", "Skill", ""))))

	assertEqual(t, "a copy with no settings", false, f.hasSharedCopy())

	f.setTenant(withTenant.ID, "acme")
	f.attachInput(withSchema.ID, "s", jsondoc.MustParse(usersSchema))
	shared := f.readShared()

	_, found := shared.Match(plain.Ref, plain.CardURL)
	assertEqual(t, "the agent with no settings is found", false, found)

	byRef, _ := shared.Match(withTenant.Ref, "")
	assertEqual(t, "the id", withTenant.ID, byRef.ID)
	assertEqual(t, "the name", "Tenant", byRef.Name())
	assertEqual(t, "the preference", client.Preference{Tenant: "acme"}, byRef.Preference)

	byCardURL, _ := shared.Match(client.Ref{}, withTenant.CardURL)
	assertEqual(t, "the id by the card's URL", withTenant.ID, byCardURL.ID)

	byFile, _ := shared.Match(withSchema.Ref, "")
	assertEqual(t, "the attached schema", usersSchema, byFile.Attached["s"].Input.String())
}

func TestTheSharedCopyFollowsChangesAndRemovals(t *testing.T) {
	f := newFixture(t)
	first := f.add(newCard("First")).ID
	second := f.add(newCard("Second")).ID

	f.setTenant(first, "a")
	f.setTenant(second, "b")
	assertEqual(t, "as written", []string{"a", "b"}, f.sharedTenants())

	f.setTenant(first, "c")
	assertEqual(t, "after a change", []string{"c", "b"}, f.sharedTenants())

	f.edit(first, func(r *agents.Record) { r.Nickname = "Mine" })
	assertEqual(t, "the nickname", "Mine", f.readShared()[0].Nickname)

	f.setTenant(first, "")
	assertEqual(t, "after a setting is cleared", []string{"b"}, f.sharedTenants())

	must(t, f.Remove(second))
	assertEqual(t, "a copy after the last agent with settings has gone", false, f.hasSharedCopy())
}

func TestOpeningMakesTheSharedCopyOfAnOlderStore(t *testing.T) {
	f := newFixture(t)
	f.setTenant(f.add(newCard("Weather")).ID, "acme")

	must(t, f.store.AgentSettings().Delete(sharedKey))
	assertEqual(t, "before opening", nil, f.sharedTenants())

	f.restart()
	assertEqual(t, "after opening", []string{"acme"}, f.sharedTenants())
}

func TestOpeningReplacesADamagedSharedCopy(t *testing.T) {
	f := newFixture(t)
	f.setTenant(f.add(newCard("Weather")).ID, "acme")

	must(t, f.store.AgentSettings().Put(sharedKey, []byte("[{")))
	_, err := agents.ReadSharedSettings(f.store.AgentSettings())
	assertErrorHas(t, err, "damaged")

	f.restart()
	assertEqual(t, "after opening", []string{"acme"}, f.sharedTenants())
}

func TestASharedCopyThatCannotBeWrittenIsReportedByTheNextChange(t *testing.T) {
	f := newFixture(t)
	id := f.add(newCard("Weather")).ID
	f.setTenant(id, "acme")

	registry, err := agents.NewRegistry(f.client, f.store.Bucket, fullBucket{f.store.Bucket("empty")})
	must(t, err)

	err = registry.Edit(id, func(r *agents.Record) { r.Nickname = "Mine" })
	assertErrorHas(t, err, "no space left")
}

func TestAnUnchangedSharedCopyIsNotWrittenAgain(t *testing.T) {
	f := newFixture(t)
	id := f.add(newCard("Weather")).ID
	f.setTenant(id, "acme")

	bucket := f.store.Bucket("shared")
	_, err := agents.NewRegistry(f.client, f.store.Bucket, bucket)
	must(t, err)

	f.Registry, err = agents.NewRegistry(f.client, f.store.Bucket, fullBucket{bucket})
	must(t, err)

	assertEqual(t, "the fault of a refresh", "", codeOf(f.refresh(id).Fault))
}

func TestWithNoDataFolderNothingIsShared(t *testing.T) {
	shared, err := agents.ReadSharedSettings(nil)
	must(t, err)

	assertEqual(t, "the agents", 0, len(shared))
}
