version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  settings:
    misspell:
      ignore-rules: [dokument, produktion, adresse]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Generated code is read in users' pull requests, so it meets the same bar.
    generated: disable
    presets: [std-error-handling]
    rules:
      # Its private functions are for the generated files beside its copy, which is checked.
      - path: ^templates/typed/
        linters: [unused]
formatters:
  enable: [gofmt]
  exclusions:
    generated: disable
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
