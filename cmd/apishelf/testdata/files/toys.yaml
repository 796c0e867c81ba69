openapi: 3.1.0
info: {title: Toys, version: "1"}
servers:
  - url: $API
paths:
  /toys:
    get:
      operationId: listToys
      summary: List toys
      responses:
        "200": {description: The toys.}
