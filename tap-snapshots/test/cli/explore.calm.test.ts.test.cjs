/* IMPORTANT
 * This snapshot file is auto-generated, but designed for humans.
 * It should be checked into source control and tracked carefully.
 * Re-generate by setting TAP_SNAPSHOT=1 and running tests.
 * Make sure to inspect the output below.  Do not ignore changes!
 */
'use strict'
exports[`test/cli/explore.calm.test.ts > TAP > sweep makes a grid, and ignores expectations and baselines > must match snapshot 1`] = `

graceful-50ms (simulated)

  supervisor.stop.grace  worker.fixture.work  answered  rejected  dropped  graceKills  stopMs  latencyP50Ms  latencyP99Ms  findings
  50ms                   300ms                       0         0        6           1      50             -             -  grace-too-short
  50ms                   400ms                       0         0        6           1      50             -             -  grace-too-short
  250ms                  300ms                       6         0        0           0     200           300           300
  250ms                  400ms                       0         0        6           1     250             -             -  grace-too-short

`
