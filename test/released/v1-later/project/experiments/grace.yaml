worker: { fixture: { work: 400ms } }
supervisor: { stop: { grace: 50ms } }
load: { burst: 2 }
