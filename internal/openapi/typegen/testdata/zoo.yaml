openapi: 3.1.0
info: {title: Zoo, version: "1"}
paths:
  /pets/{petId}:
    put:
      operationId: updatePet
      parameters:
        - {name: petId, in: path, required: true, description: The pet's id, schema: {type: integer, format: int32}}
        - {name: mode, in: query, deprecated: true, schema: {enum: [merge, replace]}}
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}
      responses:
        "200":
          description: The pets
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}}}
        "404":
          description: None
          content: {application/json: {schema: {required: [message], properties: {message: {type: string}}}}}
    delete:
      responses: {"204": {description: Gone}}
components:
  schemas:
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator: {propertyName: kind, mapping: {cat: "#/components/schemas/Cat"}}
    Animal:
      description: "A living thing.\n\nA second paragraph."
      required: [kind, name, nickname, id]
      properties:
        id: {type: integer, readOnly: true}
        kind: {type: string}
        name: {type: string, description: What it is called}
        nickname: {type: [string, "null"]}
        born_at: {type: string, format: date-time}
        status: {type: string, enum: [AT_HOME, lost, ""]}
        labels: {additionalProperties: {type: string}}
    Cat:
      allOf: [{$ref: "#/components/schemas/Animal"}, {properties: {lives: {enum: [1, 9]}}}]
    Dog:
      required: [kind, owner]
      properties:
        kind: {const: Dog}
        owner: {$ref: "#/components/schemas/pet-owner"}
        size: {type: [string, number]}
    pet-owner:
      required: [dog]
      properties:
        dog: {$ref: "#/components/schemas/Dog"}
        address: {properties: {html_url: {type: string}}}
    Meal:
      properties:
        grams: {anyOf: [{type: number, description: The weight}, {type: string}]}
        time: {oneOf: [{const: am, description: At dawn}, {const: pm, description: At dusk}]}
        food:
          description: What is served.
          oneOf:
            - {type: string, description: A brand}
            - {properties: {fish: {type: string}}, description: Caught today}
