/* IMPORTANT
 * This snapshot file is auto-generated, but designed for humans.
 * It should be checked into source control and tracked carefully.
 * Re-generate by setting TAP_SNAPSHOT=1 and running tests.
 * Make sure to inspect the output below.  Do not ignore changes!
 */
'use strict'
exports[`test/report/ci.test.ts > TAP > the job summary is worst first, and annotations point at the line that missed > must match snapshot 1`] = `
## ❌ exitdrill: fail

3 simulated runs: 1 fail, 1 inconclusive, 1 pass.

| Verdict | Experiment | World | Outcomes | Findings |
| - | - | - | - | - |
| ❌ fail | bad | simulated | 6 dropped | grace-too-short |
| ❔ inconclusive | idle | simulated | 6 answered | |
| ✅ pass | good | simulated | 6 answered | |

### ❌ bad (simulated)

The worker died of SIGKILL at 240 ms, which exitdrill sent when the grace ran out. Its last output:

\`\`\`text
SIGTERM: draining 6 requests
\`\`\`

The whole log: results/runs/RUN/worker.log

- dropped was 6, expected 0
- error grace-too-short: The worker had 50 ms after SIGTERM, and was killed with 6 requests unfinished. The oldest had been running for 150 ms. Make the grace longer than the slowest request, with room to spare.
- there is no baseline for simulated runs to compare with; \\\`exitdrill accept bad --sim\\\` records one

### ❔ idle (simulated)

- faults\\[0\\] (kill) never fired: the number of requests in flight never reached 99
- there is no baseline for simulated runs to compare with; \\\`exitdrill accept idle --sim\\\` records one

### ✅ good (simulated)

The worker exited with code 0 at 390 ms, after exitdrill sent SIGTERM to stop it.

- there is no baseline for simulated runs to compare with; \\\`exitdrill accept good --sim\\\` records one

`
