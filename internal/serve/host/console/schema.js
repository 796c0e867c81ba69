// Starting arguments and descriptions, made from schemas.

// sample returns a starting value for a JSON Schema: its required parts only.
function sample(schema = {}) {
  const given = schema.default ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  const variant = (schema.oneOf ?? schema.anyOf)?.[0];
  switch ([schema.type].flat()[0] ?? (schema.properties && 'object')) {
    case 'object':
      return Object.fromEntries((schema.required ?? []).map(name => [name, sample(schema.properties?.[name])]));
    case 'array':
      return [sample(schema.items)];
    case 'integer':
    case 'number':
      return schema.minimum ?? 0;
    case 'boolean':
      return false;
    default:
      return variant ? sample(variant) : '';
  }
}

// sampleCall returns starting arguments for an endpoint as get_endpoint describes it.
function sampleCall({ parameters = [], body }) {
  const args = {};
  for (const parameter of parameters.filter(parameter => parameter.required)) {
    args[parameter.in] = { ...args[parameter.in], [parameter.name]: sample(schemaOf(parameter)) };
  }
  if (body) args.body = sample(schemaOf(body.content[0]?.schema));
  return args;
}

// schemaOf turns a value as get_endpoint describes it into enough JSON Schema for sample.
function schemaOf(node = {}) {
  const required = (node.fields ?? []).filter(field => field.required && !field.readOnly);
  return {
    type: node.type?.split('|') ?? (node.fields || node.$ref ? 'object' : undefined),
    default: node.default,
    enum: node.enum,
    items: node.items && schemaOf(node.items),
    oneOf: node.unions?.[0].options.map(option => schemaOf(option)),
    required: required.map(field => field.name),
    properties: required.length ? Object.fromEntries(required.map(field => [field.name, schemaOf(field)])) : undefined,
  };
}

// outline lists the fields of a JSON Schema, one to a line; * marks a required one.
function outline(schema, margin = '') {
  return Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
    const star = schema.required?.includes(name) ? '*' : '';
    const type = field.enum?.map(value => JSON.stringify(value)).join(' | ') ?? [field.type ?? 'any'].flat().join(' | ');
    const about = field.description ? ` — ${field.description}` : '';
    return [`${margin}${name}${star}: ${type}${about}`, ...outline(field.items ?? field, `${margin}  `)];
  });
}
