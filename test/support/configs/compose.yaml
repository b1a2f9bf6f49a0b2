x-policy: &policy
  restart: on-failure:3
  stop_grace_period: ${API_GRACE:-1m30s}

services:
  api:
    <<: *policy
    image: ${IMAGE}
    stop_signal: SIGQUIT
    mem_limit: 512M
    healthcheck: { test: [CMD, "true"] }
  db:
    image: postgres
