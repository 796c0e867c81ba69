export default function ({ operation, response }) {
  if (operation.operationId !== "getBook") return response.body;
  const { year, ...rest } = response.body;
  return rest;
}
