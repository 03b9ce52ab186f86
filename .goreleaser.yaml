# Builds the archives only. The release's tag is made afterwards, on a commit
# that names the image, so GoReleaser runs with --snapshot and takes $VERSION.
version: 2
project_name: crdgate

snapshot:
  version_template: '{{ trimprefix (envOrDefault "VERSION" "v0.0.0-dev") "v" }}'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/crdgate/crdgate/internal/version.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "crdgate_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs]

checksum:
  name_template: checksums.txt
