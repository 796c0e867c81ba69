openapi: 3.0.3
info: {title: Pet shelter, version: "1"}
paths:
  /pets:
    get:
      operationId: listPets
      summary: List pets
      tags: [pets]
      parameters:
        - {name: limit, in: query, description: The most pets to return., schema: {type: integer}}
      responses:
        "200":
          description: The pets.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
    post:
      operationId: admitPet
      summary: Admit a pet to the shelter
      tags: [pets]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Pet"}
      responses:
        "201":
          description: The admitted pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
  /pets/{petId}:
    get:
      operationId: getPet
      summary: Get a pet
      description: Returns one pet, whether it is still in the shelter or has been adopted.
      tags: [pets]
      parameters:
        - {name: petId, in: path, required: true, description: The number on the pet's chip., schema: {type: integer}}
      responses:
        "200":
          description: The pet.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pet"}
        "404": {description: No pet has that number.}
components:
  schemas:
    Pet:
      type: object
      required: [name, species]
      properties:
        id: {type: integer, format: int64, readOnly: true}
        name: {type: string}
        species: {type: string, enum: [cat, dog, rabbit]}
        traits: {type: array, items: {type: string}}
