# The order service in fixtures/orders, its database, its login and its audit.
services:
  db: { preset: postgres }
prepare: { command: [node, migrate.mjs] }
worker:
  cwd: ../../fixtures/orders
  command: [node, server.mjs]
  env: { DATABASE_URL: "{db.url}" }
  ready: { http: /health }
login:
  - { method: POST, path: /login, json: { user: test, password: open-sesame }, keep: { token: body.auth.token } }
load:
  rate: 100/s
  duration: 3s
  headers: { Authorization: "Bearer {token}" }
  mix:
    order: { weight: 2, method: POST, path: /orders, json: { ref: "{id}", productId: 1, quantity: 2 } }
    browse: { weight: 3, path: /products }
audit:
  command: [psql, -XAt, "{db.url}", -c, select ref from orders]
