description: The same deploy loses nothing when each replica goes on serving for longer than the balancer takes to notice.
include: deploy-routing-lag.yaml
supervisor:
  stop: { preStop: 800ms }
expect: { answered: 100, dropped: 0, leastReady: 2 }
varies: []
