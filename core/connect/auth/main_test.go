package auth_test

import (
	"os"
	"testing"

	"github.com/zalando/go-keyring"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/auth"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	auth.OpenFolder = func(path string) kv.Map { return storage.Folder(path) }
	os.Exit(m.Run())
}
