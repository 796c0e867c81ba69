// An OpenID provider on loopback that gives the client "agent" JWT access
// tokens for the audience "shelf", with the scope "use" if it asks for that.
const { generateKeyPairSync } = require('node:crypto');
const { createServer } = require('node:http');
const { Provider } = require('oidc-provider');

const server = createServer().listen(0, '127.0.0.1', () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    clients: [{ client_id: 'agent', client_secret: 'agent-secret', grant_types: ['client_credentials'], response_types: [], redirect_uris: [] }],
    features: {
      clientCredentials: { enabled: true },
      resourceIndicators: { getResourceServerInfo: () => ({ audience: 'shelf', scope: 'use', accessTokenFormat: 'jwt' }) },
    },
  });
  server.on('request', provider.callback());
  console.log(`listening on ${issuer}`);
});
