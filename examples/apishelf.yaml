libraries:
  - name: bookshop
    description: The shop's manual and its client library
    sources:
      - {type: disk, origin: ./manual, kind: docs}
      - {type: disk, origin: ./reference, kind: api}
