worker: { command: [node, ../server.mjs] }
services:
  db: { command: [sh, -c, "echo the data folder is locked; exit 1"] }
load: { burst: 1 }
