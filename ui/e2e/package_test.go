//go:build e2e

package e2e

import (
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
)

// shellIn runs a bash script that must succeed in a folder, with an empty data folder.
func shellIn(t *testing.T, folder, script string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := home(t.TempDir()).command("bash", append([]string{"-c", script, "bash"}, args...)...)
	command.Dir = folder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", script, err, output, &stderr)
	}

	return strings.TrimSpace(string(output))
}

// It packages the programs that are already built, since building with -trimpath compiles everything anew.
func TestTheLinuxPackages(t *testing.T) {
	if _, err := os.Stat("/etc/debian_version"); err != nil {
		t.Skip("the .deb is made only on Debian and its relatives")
	}

	dist := t.TempDir()
	setting := func(key string) string {
		return shellIn(t, "../..", `grep "^$1 = " FyneApp.toml | cut -d '"' -f 2`, key)
	}
	id := setting("ID")
	version := setting("Version")
	shellIn(t, "../..", `DIST=$1 DPKG_DEB_COMPRESSOR_LEVEL=0 sh packaging/linux/package.sh "$2" "$3"`, dist, binary, headless)
	shellIn(t, dist, `sha256sum -c SHA256SUMS && dpkg-deb -x *.deb deb && mkdir tar && tar -xzf *.tar.gz --strip-components=1 -C tar`)
	share := filepath.Join(dist, "deb/usr/share")
	static := "a2adesk-headless-" + version + "-linux-" + runtime.GOARCH

	t.Run("each has the version, and the .deb's plans the trip", func(t *testing.T) {
		for _, program := range []string{"deb/usr/bin/a2adesk", "tar/bin/a2adesk", static} {
			if got := shellIn(t, dist, `"./$1" --version`, program); got != "a2adesk "+version {
				t.Errorf("%s is %q", program, got)
			}
		}

		if got := shellIn(t, dist, `dpkg-deb -f *.deb Version`); got != version {
			t.Errorf("the .deb is %q", got)
		}
		if trip := jsondoc.MustParse(shellIn(t, dist, `deb/usr/bin/a2adesk team run --file demo:trip -o json`)); trip.Get("state").Str() != "completed" {
			t.Errorf("the trip is %s", trip)
		}
	})

	t.Run("the headless one is static", func(t *testing.T) {
		file, err := elf.Open(filepath.Join(dist, static))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()

		if file.Section(".interp") != nil {
			t.Error("it needs a dynamic loader")
		}
	})

	t.Run("every library that the program names is asked for", func(t *testing.T) {
		unused := regexp.MustCompile(`^lib(GLES|OSMesa|vulkan|OpenGL|GLX)`) // Other ways to draw, and what libgl1 brings.
		asked := regexp.MustCompile(`[^\s,]+`).FindAllString(shellIn(t, dist, `dpkg-deb -f *.deb Depends Recommends`), -1)
		for library := range strings.FieldsSeq(shellIn(t, dist, `LC_ALL=C grep -aoE 'lib[A-Za-z0-9_-]+\.so\.[0-9]+' tar/bin/a2adesk | sort -u`)) {
			// Debian names a library's package after it: libXi.so.6 is in libxi6, and libX11.so.6 in libx11-6.
			stem, number, _ := strings.Cut(strings.ToLower(library), ".so.")
			if stem == "libm" || stem == "libresolv" {
				stem = "libc"
				number = "6"
			}

			if !unused.MatchString(library) && !slices.Contains(asked, stem+number) && !slices.Contains(asked, stem+"-"+number) {
				t.Errorf("nothing in %q has %s", asked, library)
			}
		}
	})

	t.Run("the desktop finds the entry, the icon and the window", func(t *testing.T) {
		if said := shellIn(t, share, `desktop-file-validate "applications/$1.desktop" && grep -qx "Icon=$1" applications/* &&
			test -s "icons/hicolor/48x48/apps/$1.png"`, id); said != "" {
			t.Error(said)
		}

		s := newScreen(t)
		s.start("light")
		class := shellIn(t, share, `sed -n 's/^StartupWMClass=//p' applications/*`)
		if s.xdotool("search", "--onlyvisible", "--classname", "^"+regexp.QuoteMeta(class)+"$") != s.window {
			t.Errorf("the window's WM_CLASS is not %q", class)
		}
	})

	t.Run("AppStream misses only what the project does not have", func(t *testing.T) {
		said := shellIn(t, share, `appstreamcli validate --no-net --no-color metainfo/* || test $? = 3`)
		for _, issue := range regexp.MustCompile(`(?m)^[EW]: .*`).FindAllString(said, -1) {
			// Newer versions also ask for a homepage.
			if !strings.Contains(issue, "metadata-license-missing") && !strings.Contains(issue, "url-homepage-missing") {
				t.Error(issue)
			}
		}
	})

	t.Run("the licences of what is linked in go along", func(t *testing.T) {
		shellIn(t, share, `for part in "go go1" fyne.io/fyne/v2 go.etcd.io/bbolt; do grep -q "^==== $part" doc/a2adesk/third-party-notices.txt || exit; done`)
	})

	t.Run("bash completes", func(t *testing.T) {
		const tab = `PATH=$PWD/../bin:$PATH; . /usr/share/bash-completion/bash_completion; . bash-completion/completions/a2adesk
			COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); __start_a2adesk; echo "${COMPREPLY[@]}"`
		for line, want := range map[string]string{"a2adesk hist": "history", "a2adesk send --transport g": "grpc"} {
			if got := shellIn(t, share, tab, line); got != want {
				t.Errorf("%q becomes %q", line, got)
			}
		}
	})
}
