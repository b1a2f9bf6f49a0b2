# Becomes a daemon that keeps nothing of its launcher: no parent, session, descriptor or environment. It writes its pid
# to the file named by the first argument, and the launcher exits once that is done.
import os, sys

reader, writer = os.pipe()
if os.fork():
    os.close(writer)
    os.read(reader, 1)
    sys.exit(0)
os.setsid()
if os.fork():
    os._exit(0)
with open(sys.argv[1], "a") as file:
    print(os.getpid(), file=file)
os.closerange(0, 3)
os.execve("/bin/sleep", ["sleep", "60"], {})
