version: "2"
linters:
  enable: [errorlint, gocritic, misspell, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
