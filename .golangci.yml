version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, unconvert, unparam]
  settings:
    # Imports run main → plugin → configform → hooks → detectors → rule → text, and never back.
    depguard:
      rules:
        configform:
          files: ["${base-path}/configform/**"]
          deny:
            - { pkg: dsh-repeat-guard/plugin, desc: plugin stands above configform }
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - { pkg: dsh-repeat-guard/plugin, desc: plugin stands above hooks }
            - { pkg: dsh-repeat-guard/configform, desc: configform stands above hooks }
        detectors:
          files:
            - "${base-path}/hooks/reasoning/**"
            - "${base-path}/hooks/stalls/**"
            - "${base-path}/hooks/toolcalls/**"
            - "!$test"
          list-mode: lax
          allow: [dsh-repeat-guard/hooks/rule$, dsh-repeat-guard/hooks/text$]
          deny:
            - { pkg: dsh-repeat-guard/, desc: a detector imports only rule and text }
        rule:
          files: ["${base-path}/hooks/rule/**", "${base-path}/hooks/text/**", "!$test"]
          list-mode: lax
          allow: [dsh-repeat-guard/hooks/text$]
          deny:
            - { pkg: dsh-repeat-guard/, desc: only text stands below rule }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
