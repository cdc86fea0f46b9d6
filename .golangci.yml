version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # A directive may serve only one of the two builds.
    staticcheck:
      # Errors are shown to people, so some are whole sentences.
      checks: [all, -ST1005, -ST1003, -QF1008]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
