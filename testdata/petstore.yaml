openapi: 3.1.0
info: {title: Petstore, version: "1.2"}
servers:
  - url: /v1
security:
  - token: []
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets
      tags: [pets]
      responses:
        "200": {description: The pets.}
    post:
      operationId: createPet
      summary: Add a pet
      tags: [pets]
      requestBody:
        content:
          application/json:
            schema: {$ref: pet.yaml}
      responses:
        "201": {description: The new pet.}
  /inventory:
    get:
      operationId: getInventory
      summary: Count the stock
      tags: [store]
      responses:
        "200": {description: The counts.}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
