description: The same deploy, with a client that tries again on another replica. The first attempts are lost all the same.
include: deploy-routing-lag.yaml
load: { retries: 3 }
expect: { dropped: { min: 1 }, recovered: { min: 1 } }
varies: [answered, dropped, retries, recovered]
