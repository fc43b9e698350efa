version: "2"

run:
  build-tags: [e2e]
  timeout: 15m

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - gocyclo
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      # Closing something that was only read loses nothing. Writers check theirs.
      exclude-functions:
        - (io.ReadCloser).Close
        - (*os.File).Close
    gocritic:
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          rules: ${base-path}/core/testkit/lint/rules.go
          failOn: all
    gocyclo:
      min-complexity: 22
    forbidigo:
      forbid:
        - pattern: ^fyne\.Do(AndWait)?$
          msg: only ui/desktop/loop hands work to the UI thread
    depguard:
      # A group imports only the groups above it. Each rule denies the whole module and allows by path
      # prefix, so a new package is held to its group's rule. Tests may import any group.
      rules:
        base:
          list-mode: lax
          files: ["**/core/base/**", "!$test"]
          allow:
            - a2adesk/core/base/
          deny: [{pkg: a2adesk/, desc: base knows nothing of A2A}]
        spec:
          list-mode: lax
          files: ["**/core/spec/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
          deny: [{pkg: a2adesk/, desc: spec imports only the groups above it}]
        connect:
          list-mode: lax
          files: ["**/core/connect/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
          deny: [{pkg: a2adesk/, desc: connect imports only the groups above it}]
        run:
          list-mode: lax
          files: ["**/core/run/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
            - a2adesk/core/run$
            - a2adesk/core/run/
          deny: [{pkg: a2adesk/, desc: run imports only the groups above it}]
        check:
          list-mode: lax
          files: ["**/core/check/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
            - a2adesk/core/run$
            - a2adesk/core/run/
            - a2adesk/core/check$
            - a2adesk/core/check/
          deny: [{pkg: a2adesk/, desc: check imports only the groups above it}]
        team:
          list-mode: lax
          files: ["**/core/team/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
            - a2adesk/core/run$
            - a2adesk/core/run/
            - a2adesk/core/team$
            - a2adesk/core/team/
          deny: [{pkg: a2adesk/, desc: team imports only the groups above it}]
        serve:
          list-mode: lax
          files: ["**/core/serve/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
            - a2adesk/core/run$
            - a2adesk/core/run/
            - a2adesk/core/check$
            - a2adesk/core/check/
            - a2adesk/core/team$
            - a2adesk/core/team/
            - a2adesk/core/serve/
          deny: [{pkg: a2adesk/, desc: serve imports only the groups above it}]
        workbench:
          list-mode: lax
          files: ["**/core/workbench/**", "!$test"]
          allow:
            - a2adesk/assets
            - a2adesk/core/base/
            - a2adesk/core/spec/
            - a2adesk/core/connect/
            - a2adesk/core/run$
            - a2adesk/core/run/
            - a2adesk/core/check$
            - a2adesk/core/check/
            - a2adesk/core/team$
            - a2adesk/core/team/
            - a2adesk/core/serve/
            - a2adesk/core/workbench$
            - a2adesk/core/workbench/
          deny: [{pkg: a2adesk/, desc: workbench imports only the groups above it}]
        ungrouped:
          files:
            - "**/core/**"
            - "!**/core/base/**"
            - "!**/core/spec/**"
            - "!**/core/connect/**"
            - "!**/core/run/**"
            - "!**/core/check/**"
            - "!**/core/team/**"
            - "!**/core/serve/**"
            - "!**/core/workbench/**"
            - "!**/core/testkit/**"
          deny: [{pkg: a2adesk/, desc: every package of core belongs to a group}]
        stateless:
          files: ["**/core/spec/**", "!$test"]
          deny:
            - {pkg: a2adesk/core/base/kv, desc: spec has no store}
        core:
          files: ["**/core/**"]
          deny:
            - {pkg: fyne.io, desc: core has no widgets}
            - {pkg: go.etcd.io/bbolt, desc: core does not know where things are stored}
            - {pkg: a2adesk/ui, desc: core serves both front ends}
        frontends:
          files: ["**/ui/**", "!$test"]
          deny:
            - {pkg: a2adesk/storage, desc: only main.go opens the store}
            - {pkg: a2adesk/core/testkit, desc: only tests import the test kit}
        cli:
          files: ["**/ui/cli/**", "!$test"]
          deny:
            - {pkg: fyne.io, desc: the headless build has no Fyne}
            - {pkg: a2adesk/ui/desktop, desc: the headless build has no window}
        mcp:
          files: ["**/ui/mcp/**", "**/ui/jsonview/**", "!$test"]
          deny:
            - {pkg: fyne.io, desc: the headless build has no Fyne}
            - {pkg: a2adesk/ui/desktop, desc: the headless build has no window}
            - {pkg: a2adesk/ui/cli, desc: "an assistant gets no flag, credential or stdout of the command line"}
        desktop:
          files: ["**/ui/desktop/**", "!**/ui/desktop/shell/**"]
          deny:
            - {pkg: a2adesk/ui/desktop/feature/, desc: only the shell joins features}
            - {pkg: a2adesk/ui/desktop/shell, desc: a feature declares what it needs of the shell}
  exclusions:
    rules:
      - {path: ui/desktop/loop/, linters: [forbidigo]}
      # These errors are sentences that stand alone under a form's field.
      - {path: core/(base/typed|spec/form)/, linters: [staticcheck], text: ST1005}
      # The responses that a relay makes itself are in memory.
      - {path: core/serve/tap/relay/, linters: [bodyclose], source: "x\\.(send|answer|route)\\("}
      - {path: _test\.go, linters: [errcheck], source: "defer .*\\.Close\\(\\)"}

formatters:
  enable: [gofumpt, gci]
  settings:
    gofumpt:
      module-path: a2adesk
    gci:
      custom-order: true
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
