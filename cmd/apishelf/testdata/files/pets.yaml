openapi: 3.0.3
info: {title: Pets, version: "1"}
servers:
  - url: $API
security:
  - bearer: []
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets
      tags: [pets]
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: colour, in: query, schema: {type: array, items: {type: string}}}
      responses:
        "200":
          description: A page of pets.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
    post:
      operationId: createPet
      summary: Add a pet
      tags: [pets]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "200": {description: Added.}
  /pets/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getPet
      summary: Get a pet
      tags: [pets]
      responses:
        "200":
          description: The pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
    delete:
      operationId: deletePet
      summary: Remove a pet
      tags: [pets]
      responses:
        "200": {description: Removed.}
  /photos:
    post:
      operationId: addPhoto
      summary: Upload a photo
      tags: [photos]
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                image: {type: string, format: binary}
      responses:
        "200": {description: Stored.}
  /reports:
    get:
      operationId: getReport
      summary: Get the sales report
      tags: [admin]
      security:
        - oauth: []
      responses:
        "200": {description: The report.}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    oauth:
      type: oauth2
      flows:
        clientCredentials: {tokenUrl: $API/token, scopes: {}}
  schemas:
    Pet:
      type: object
      required: [name]
      properties:
        id: {type: integer}
        name: {type: string}
        tags: {type: array, items: {type: string}}
        notes: {anyOf: [{type: object}, {type: string}]}
        owner: {$ref: "#/components/schemas/Owner"}
    Owner:
      type: object
      properties:
        email: {type: string}
