GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
INTEROP := $(addprefix ui/e2e/testdata/interop/,v1/node_modules v03/node_modules) ui/e2e/testdata/provider/node_modules ui/e2e/testdata/mcp/node_modules
FRAMEWORKS := ui/e2e/testdata/frameworks
RIVALS := ui/e2e/testdata/rivals

# Property tests are seeded, so that a failure can be reproduced. Set another seed to try other cases.
export RAPID_SEED ?= 1
export RAPID_NOFAILFILE := true

.PHONY: run build headless test race lint e2e bench fuzz screenshots package package-windows package-macos window-deps e2e-deps

run: build
	./a2adesk

build: window-deps
	go build -o a2adesk .

headless:
	CGO_ENABLED=0 go build -tags headless -o a2adesk-headless .

# The ci tag selects Fyne's software driver, so this needs no C compiler and no display.
test:
	go test -tags ci ./...

race: window-deps
	go test -race -tags ci -timeout 30m ./...

lint: window-deps
	go vet -tags e2e ./...
	go vet -tags headless .
	$(GOLANGCI_LINT) run
	$(GOLANGCI_LINT) run --build-tags headless .

e2e: e2e-deps
	go test -tags e2e -count 1 -timeout 30m ./ui/e2e

bench: e2e-deps $(RIVALS)/env
	go test -tags e2e -run '^$$' -bench . -skip LargeData -benchtime 7x -timeout 1h ./ui/e2e
	go test -tags e2e -run '^$$' -bench LargeData -benchtime 1x -timeout 2h ./ui/e2e
	go test -tags ci -run '^$$' -bench . -benchtime 7x -p 1 ./...

fuzz:
	go test -run '^$$' -fuzz FuzzRead -fuzztime 30s -fuzzminimizetime 1s ./core/spec/card
	go test -run '^$$' -fuzz FuzzDecode -fuzztime 30s -fuzzminimizetime 1s ./core/spec/protocol
	go test -run '^$$' -fuzz FuzzReply -fuzztime 30s -fuzzminimizetime 1s ./core/spec/grpcjson
	go test -run '^$$' -fuzz FuzzARequest -fuzztime 30s -fuzzminimizetime 1s ./core/serve/tap/relay/http1
	go test -run '^$$' -fuzz FuzzAnyBytes -fuzztime 30s -fuzzminimizetime 1s ./core/serve/tap/relay/wsframe

screenshots: e2e-deps
	A2ADESK_SCREENSHOTS=$(CURDIR)/docs/images go test -tags e2e -count 1 -run TestScreenshots ./ui/e2e

package: window-deps
	@sh packaging/install-deps.sh package
	sh packaging/linux/package.sh

package-windows:
	@sh packaging/install-deps.sh windows
	sh packaging/windows/package.sh

package-macos:
	@command -v rsvg-convert >/dev/null || brew install librsvg
	sh packaging/macos/package.sh

window-deps:
	@sh packaging/install-deps.sh window

e2e-deps: window-deps
	@sh packaging/install-deps.sh e2e
	@sh packaging/install-deps.sh package
	@sh packaging/install-deps.sh package-test
	@$(MAKE) -s $(INTEROP) $(FRAMEWORKS)/node_modules

# The frameworks need a newer Node and Python than many systems have, so they get their own from conda-forge.
# k6 comes with them. The proxy that the tap is timed against is only for the benchmarks.
$(FRAMEWORKS)/env $(RIVALS)/env: %/env: %/environment.yml
	@command -v micromamba >/dev/null || { echo "Please install micromamba: see mamba.readthedocs.io" >&2; exit 1; }
	rm -rf $@
	micromamba create -q -y -p $(CURDIR)/$@ --override-channels -c conda-forge -f $< || { rm -rf $@; exit 1; }
	touch $@

$(FRAMEWORKS)/node_modules: $(FRAMEWORKS)/package.json $(FRAMEWORKS)/env
	cd $(FRAMEWORKS) && PATH="$$PWD/env/bin:$$PATH" \
		npm install --ignore-scripts --legacy-peer-deps --no-package-lock --no-audit --no-fund
	touch $@

%/node_modules: %/package.json
	cd $* && npm install --no-package-lock --no-audit --no-fund && touch node_modules
