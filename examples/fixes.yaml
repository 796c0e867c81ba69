overlay: 1.1.0
info: {title: Fixes for the bookshop's spec, version: "1"}
actions:
  - target: $.paths['/books'].get
    update:
      summary: List the books in stock
  - target: $.paths.*.delete
    remove: true
