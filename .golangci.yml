version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, unconvert, unparam]
  settings:
    # Imports run main → plugin → configform → hooks → agents → detectors → intent and rule → text, and never back.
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
        agents:
          files: ["${base-path}/hooks/agents/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/shell$
            - dsh-repeat-guard/hooks/toolcalls$
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "a profile only describes calls and results" }
        stalls:
          files: ["${base-path}/hooks/stalls/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/reasoning$
            - dsh-repeat-guard/hooks/intent$
            - dsh-repeat-guard/hooks/shell$
            - dsh-repeat-guard/hooks/rule$
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "stalls reads text only through reasoning, intent and shell" }
        reasoning:
          files: ["${base-path}/hooks/reasoning/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/intent$
            - dsh-repeat-guard/hooks/rule$
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "reasoning imports only intent, rule and text" }
        toolcalls:
          files: ["${base-path}/hooks/toolcalls/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/rule$
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "toolcalls imports only rule and text" }
        shell:
          files: ["${base-path}/hooks/shell/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/toolcalls$
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "shell knows no agent" }
        base:
          files: ["${base-path}/hooks/intent/**", "${base-path}/hooks/rule/**", "${base-path}/hooks/text/**", "!$test"]
          list-mode: lax
          allow:
            - dsh-repeat-guard/hooks/text$
          deny:
            - { pkg: dsh-repeat-guard/, desc: "only text stands below intent and rule" }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
formatters:
  enable: [gofmt]
