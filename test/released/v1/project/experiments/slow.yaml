worker: { fixture: { work: 50s } }
load: { burst: 1, timeout: 60s }
