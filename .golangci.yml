version: "2"
linters:
  default: standard
  enable: [errorlint, nilerr, revive, unconvert, unparam]
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
