- insert:
    - id: dsh-repeat-guard-go
      name: dsh-repeat-guard-go
