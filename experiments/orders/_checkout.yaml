# The carts and the checkout of the order service in fixtures/orders, with its database and its list of jobs.
services:
  db: { preset: postgres }
  jobs: { preset: redis }
prepare: { command: [node, migrate.mjs] }
worker:
  cwd: ../../fixtures/orders
  command: [node, server.mjs]
  # A slow payment, so that a crash always meets some checkouts between their order and their job.
  env: { DATABASE_URL: "{db.url}", REDIS_URL: "{jobs.url}", PAYMENT_MS: 300 }
  ready: { http: /health }
login:
  - { method: POST, path: /login, json: { user: test, password: open-sesame } }
load:
  rate: 20/s
  duration: 3s
  flow:
    - { method: POST, path: /carts, keep: { cart: body.id } }
    - { method: POST, path: "/carts/{cart}/items", json: { productId: 1, quantity: 2 }, pause: 200ms }
    - { method: POST, path: "/carts/{cart}/checkout", keep: { order: body.orderId }, write: order }
audit: { each: "/orders/{order}" }
invariants:
  every order has one job: { command: [node, check-jobs.mjs], output: "" }
