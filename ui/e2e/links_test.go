//go:build e2e

package e2e

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"a2adesk/core/testkit/manualtest"
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualtest.Pages(t) {
		for _, link := range page.Links {
			address, err := url.Parse(link.Value)
			if err != nil {
				t.Errorf("%s: %v", link.Location(), err)
				continue
			}

			if address.IsAbs() {
				continue
			}

			target := page.Name
			if address.Path != "" {
				target = path.Join(path.Dir(page.Name), address.Path)
			}

			if _, err := os.Stat(filepath.Join(manualtest.Root, target)); err != nil {
				t.Errorf("%s: there is no %s", link.Location(), target)
			} else if address.Fragment != "" && !slices.Contains(manualtest.Read(t, target).Anchors, address.Fragment) {
				t.Errorf("%s: %s has no heading #%s", link.Location(), target, address.Fragment)
			}
		}
	}
}
