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
    desc: Run the benchmarks
    cmd: go test -run '^$' -bench . -benchmem -p 1 {{.CLI_ARGS | default "./..."}}

  dist:
    desc: Build the release archives and their checksums in dist/
    cmds:
      - rm -rf dist
      - for:
          matrix:
            OS: [linux, darwin]
            ARCH: [amd64, arm64]
        task: archive
        vars: { OS: "{{.ITEM.OS}}", ARCH: "{{.ITEM.ARCH}}" }
      - cd dist && shasum -a 256 *.tar.gz > checksums.txt

  archive:
    internal: true
    vars:
      NAME: battlelab_{{.VERSION}}_{{.OS}}_{{.ARCH}}
    cmds:
      - GOOS={{.OS}} GOARCH={{.ARCH}} {{.GO_BUILD}} -o dist/{{.NAME}}/battlelab ./cmd/battlelab
      - cp README.md CHANGELOG.md dist/{{.NAME}}/
      - tar -C dist -czf dist/{{.NAME}}.tar.gz {{.NAME}}
      - rm -r dist/{{.NAME}}
