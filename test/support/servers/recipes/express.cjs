// A server with no shutdown of its own. The test puts the recipe before it.
const app = require('express')();

app.get('/', (_request, response) => setTimeout(() => response.end('done'), 400));
app.listen(process.env.PORT, '127.0.0.1');
