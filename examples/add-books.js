for (const title of ["Emma", "Persuasion", "Sanditon"]) {
  await api.call("POST /books", {body: {title, genre: "fiction"}});
}
const {body} = await api.call("GET /books", {query: {genre: "fiction"}});
return body.map(book => book.title);
