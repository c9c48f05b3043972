# Run a task with: go tool -modfile=.tools/task.mod task NAME
version: "3"

vars:
  VERSION:
    sh: git describe --tags --always --dirty 2>/dev/null || echo dev
  GO_BUILD: CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version={{.VERSION}}'

tasks:
  default:
    silent: true
    cmd: "'{{.TASK_EXE}}' --list"

  build:
    desc: Build bin/battlelab
    cmd: "{{.GO_BUILD}} -o bin/battlelab ./cmd/battlelab"

  test:
    desc: Run the tests that need nothing but Go
    cmd: go test {{.CLI_ARGS | default "./..."}}

  test:harness:
    desc: Install the pinned real harnesses and run the tests with them (Linux)
    cmds:
      - .ci/install-harnesses
      # One package at a time: each harness is several large processes.
      - go test -tags harness -count=1 -p 1 -timeout 45m {{.CLI_ARGS | default "./..."}}

  lint:
    desc: Run go vet for both systems, then golangci-lint
    cmds:
      - for: [linux, darwin]
        cmd: GOOS={{.ITEM}} go vet -tags harness {{.CLI_ARGS | default "./..."}}
      - go tool -modfile=.tools/golangci-lint.mod golangci-lint run {{.CLI_ARGS}}

  bench:
    desc: Measure the release binary against the speed targets, and print one table
    cmd: go test -C cmd/battlelab/speed -bench '{{.CLI_ARGS | default "."}}' -benchtime 1x -timeout 30m

  bench:packages:
    desc: Run the benchmarks of the single packages
    cmd: go test -run '^$' -bench . -benchmem -p 1 {{.CLI_ARGS | default "$(go list ./... | grep -v /speed)"}}

  docs:
    desc: Write the references of keys and commands, and the README's screenshot
    cmds:
      - go test ./tui ./cmd/battlelab -run Reference -update
      - go test ./cmd/battlelab -count=1 -run SeveralSessionsAtWork -screenshot ../../docs/screenshot.svg

  dist:
    desc: Build the release archives and their checksums in dist/
    cmds:
      - rm -rf dist && mkdir -p dist/extras/completions
      - for: [bash, zsh, fish]
        cmd: go run ./cmd/battlelab completion {{.ITEM}} > dist/extras/completions/battlelab.{{.ITEM}}
      - |
        { printf '# battlelab 1\n\n# NAME\n\nbattlelab - a terminal workbench for coding agents\n\n# COMMANDS\n'; tail -n +5 docs/reference.md | sed 's/^## /### /'; } |
          go tool -modfile=.tools/md2man.mod go-md2man > dist/extras/battlelab.1
      - for:
          matrix:
            OS: [linux, darwin]
            ARCH: [amd64, arm64]
        task: archive
        vars: { OS: "{{.ITEM.OS}}", ARCH: "{{.ITEM.ARCH}}" }
      - rm -r dist/extras
      - cd dist && shasum -a 256 *.tar.gz > checksums.txt

  archive:
    internal: true
    vars:
      NAME: battlelab_{{.VERSION}}_{{.OS}}_{{.ARCH}}
    cmds:
      - GOOS={{.OS}} GOARCH={{.ARCH}} {{.GO_BUILD}} -o dist/{{.NAME}}/battlelab ./cmd/battlelab
      - cp -R README.md CHANGELOG.md docs dist/extras/* dist/{{.NAME}}/
      - tar -C dist -czf dist/{{.NAME}}.tar.gz {{.NAME}}
      - rm -r dist/{{.NAME}}
