/* IMPORTANT
 * This snapshot file is auto-generated, but designed for humans.
 * It should be checked into source control and tracked carefully.
 * Re-generate by setting TAP_SNAPSHOT=1 and running tests.
 * Make sure to inspect the output below.  Do not ignore changes!
 */
'use strict'
exports[`test/cli/run.test.ts > TAP > what a run prints and stores > must match snapshot 1`] = `

graceful-50ms (simulated)
A server is told to stop with six requests under way. It would finish them, but is killed after a
grace period of 50 ms.

  6 sent: 0 answered, 0 rejected, 6 dropped (6 closed with no response)
    graceKills 1  workers killed because the grace period ran out
    stopMs 50     time from the stop signal to the exit

                ╷0             ╷50 ms          ╷100 ms        ╷150 ms         ╷200 ms
  signals                                                                  ▼SIGTERM       ▼SIGKILL
  worker        ░░░░░░░░░░░░░░░░░░░░░░░░░░░░███████████████████████████████▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒✕
  in flight                                 ▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆
  dropped                                                                                 6
                ░ starting  █ ready  ▒ draining  ✕ died

  6 requests were dropped when the grace ran out and SIGKILL ended the worker.

  The worker died of SIGKILL at 240 ms, which exitdrill sent when the grace ran out.

  error grace-too-short  accepted by expect.findings.present
    Seen   The worker had 50 ms after SIGTERM, and was killed with 6 requests unfinished. The oldest
           had been running for 150 ms.
    Cause  The open requests need longer than the grace, or would never have ended.
    Fix    Make the grace longer than the slowest request, with room to spare.

  The metrics match the baseline, which is the stored result of an earlier run.

  PASS  The experiment sets out to show this loss or finding. The run went as its "expect" says, so
        it passes.
  Stored in results/runs/…


abrupt (simulated)
The worker has all the grace that it needs, and exits at once all the same.

  6 sent: 0 answered, 0 rejected, 6 dropped (6 closed with no response)

                ╷0                 ╷50 ms              ╷100 ms             ╷150 ms
  signals                                                                                 ▼SIGTERM
  worker        ░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░░███████████████████████████████████████○
  in flight                                        ▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆▆
  dropped                                                                                 6
                ░ starting  █ ready  ○ exit 0

  6 requests were dropped as the worker acted on its stop signal.

  The worker exited with code 0 at 190 ms, after exitdrill sent SIGTERM to stop it.

  error in-flight-lost  accepted by expect.findings.present
    Seen   The worker exited (code 0) 0 ms after SIGTERM, leaving 6 requests that it had taken
           unanswered.
    Cause  The worker does not drain: it has no handler for the signal, or the handler does not wait
           for open requests.
    Fix    On the signal, stop listening, finish the open requests, then exit. A longer grace will
           not help.

  The metrics match the baseline, which is the stored result of an earlier run.

  PASS  The experiment sets out to show this loss or finding. The run went as its "expect" says, so
        it passes.
  Stored in results/runs/…


  experiment     verdict  outcomes   findings
  graceful-50ms  PASS     6 dropped  grace-too-short
  abrupt         PASS     6 dropped  in-flight-lost

  PASS  2 simulated runs: 2 pass.

`
