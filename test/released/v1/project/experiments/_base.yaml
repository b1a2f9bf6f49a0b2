worker: { fixture: { work: 400ms }, ready: { http: /health?full=1 } }
load: { burst: 2, path: /search?token=abc123, headers: { Authorization: Bearer made-up } }
