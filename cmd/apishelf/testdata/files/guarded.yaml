openapi: 3.2.0
info: {title: Guarded, version: "1"}
servers:
  - url: $API/v1
security:
  - oauth: [read]
paths:
  /user:
    get: {operationId: getMe, tags: [people]}
  /notes:
    post: {operationId: addNote, security: [{oauth: [write]}]}
  /status:
    get: {operationId: getStatus, security: []}
components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    oauth:
      type: oauth2
      flows:
        authorizationCode: {authorizationUrl: /oauth/authorize, tokenUrl: /oauth/token, scopes: {}}
        deviceAuthorization: {deviceAuthorizationUrl: /oauth/device, tokenUrl: /oauth/token, scopes: {}}
        password: {tokenUrl: /oauth/token, scopes: {}}
