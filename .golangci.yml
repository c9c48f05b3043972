version: "2"

run:
  tests: true
  build-tags: [harness]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [battlelab]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam

  exclusions:
    presets: [std-error-handling]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allow-types-before: "*testing.T,*testing.B,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration

    # Imports point one way:
    #   cmd > tui > acp/... > store/... > vault, redact
    #   in acp: control > crew > assist > session > harness > terminal, the protocol client
    # Each layer's rule bans that layer in everything below it.
    depguard:
      rules:
        cmd:
          files: ["!${base-path}/cmd/**"]
          deny:
            - { pkg: battlelab/cmd, desc: cmd is the top layer }
        tui:
          files: ["!${base-path}/{cmd,tui}/**"]
          deny:
            - { pkg: battlelab/tui, desc: &screen nothing below tui knows about the screen }
            - { pkg: charm.land/, desc: *screen }
            - { pkg: github.com/charmbracelet/bubble, desc: *screen }
            - { pkg: github.com/charmbracelet/lipgloss, desc: *screen }
        acp:
          files: ["${base-path}/{store,vault,redact}/**"]
          deny:
            - { pkg: battlelab/acp, desc: &upward "imports point down; take a value or a small interface that cmd wires" }
        store:
          files: ["${base-path}/{vault,redact}/**"]
          deny:
            - { pkg: battlelab/store, desc: *upward }

        control:
          files: ["${base-path}/acp/**", "!${base-path}/acp/{demo,acptest,control}/**"]
          deny:
            - { pkg: battlelab/acp/control, desc: *upward }
        crew:
          files: ["${base-path}/acp/**", "!${base-path}/acp/{demo,acptest,control,crew}/**"]
          deny:
            - { pkg: battlelab/acp/crew, desc: *upward }
        assist:
          files: ["${base-path}/acp/**", "!${base-path}/acp/{demo,acptest,control,crew,assist}/**"]
          deny:
            - { pkg: battlelab/acp/assist, desc: *upward }
        session:
          files: ["${base-path}/acp/**", "!${base-path}/acp/{demo,acptest,control,crew,assist,session}/**"]
          deny:
            - { pkg: battlelab/acp/session, desc: *upward }
        harness:
          files: ["${base-path}/acp/**", "!${base-path}/acp/{demo,acptest,control,crew,assist,session,harness}/**"]
          deny:
            - { pkg: battlelab/acp/harness, desc: *upward }

        transcript:
          files: ["${base-path}/store/transcript/**"]
          list-mode: lax
          allow: [battlelab/store/transcript]
          deny:
            - { pkg: battlelab/, desc: "everything shares transcript, so it imports nothing of ours" }
        acptest:
          files: ["!$test", "!${base-path}/acp/acptest/**"]
          deny:
            - { pkg: battlelab/acp/acptest, desc: acptest is for tests only }
        chroma:
          deny:
            - { pkg: github.com/alecthomas/chroma/v2/lexers, desc: &startup it slows the start of every command }
            - { pkg: github.com/alecthomas/chroma/v2/styles, desc: *startup }
            - { pkg: github.com/alecthomas/chroma/v2/quick, desc: *startup }
