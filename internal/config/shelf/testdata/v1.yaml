version: 1
apis:
  shop:
    spec: https://shop.test/docs
    serverUrl: https://shop.test/v1
    timeoutMs: 90000
    readOnly: true
    header: ['X-Region: north']
    scope: [read, write]
    tokenParam: [audience=shop]
    cookies: true
    tokenCommand: gh auth token
