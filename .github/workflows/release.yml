name: Release

# A tag makes a draft release. Started by hand, it only builds the packages.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a glibc as new as the one that it is built with, so it is built in an old container.
          - {system: linux, runner: ubuntu-24.04, container: "ubuntu:22.04", target: package}
          - {system: windows, runner: ubuntu-24.04, target: package-windows}
          - {system: macos, runner: macos-15, target: package-macos}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - name: Install what the container lacks
        if: matrix.container
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make xz-utils
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
      - name: The tag is the version in FyneApp.toml
        if: github.ref_type == 'tag'
        run: grep -Fx "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make ${{ matrix.target }}
        env:
          DEB_MAINTAINER: ${{ vars.DEB_MAINTAINER }}
      - name: The build changed no file
        run: git diff --exit-code
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/a2adesk*
          if-no-files-found: error

  try:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: linux
            runner: ubuntu-24.04
            install: sudo apt-get update && sudo apt-get install -y ./a2adesk_*.deb
            program: a2adesk
          - system: windows
            runner: windows-2025
            install: 7z x a2adesk-*.zip
            program: ./a2adesk-*/a2adesk.exe
          - system: macos
            runner: macos-15
            install: ditto -x -k a2adesk-*.zip .
            program: ./*.app/Contents/MacOS/a2adesk
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.system }}
      - run: ${{ matrix.install }}
      - name: The installed program plans the trip
        run: ${{ matrix.program }} team run --file demo:trip -o json | jq -e '.state == "completed"'

  draft:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum a2adesk* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes a2adesk* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
