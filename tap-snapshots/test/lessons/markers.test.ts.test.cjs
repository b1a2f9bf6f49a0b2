/* IMPORTANT
 * This snapshot file is auto-generated, but designed for humans.
 * It should be checked into source control and tracked carefully.
 * Re-generate by setting TAP_SNAPSHOT=1 and running tests.
 * Make sure to inspect the output below.  Do not ignore changes!
 */
'use strict'
exports[`test/lessons/markers.test.ts > TAP > tables and pictures, in Turkish > must match snapshot 1`] = `
- Tablo:
  <!-- exitdrill yoğun,crash-backoff sent,dropped,latencyP50Ms,gaveUp -->

  | Deney         | Gönderilen | Düşen | Gecikme p50 (ms) | Vazgeçildi |
  | :------------ | ---------: | ----: | ---------------: | ---------: |
  | yoğun         |      2.400 |     0 |            106,4 |      hayır |
  | crash-backoff |         24 |   10† |               40 |      hayır |

  Benzetimden alındı. † Sürecin başlama süresine bağlıdır.

  <!-- /exitdrill -->

<!-- exitdrill graceful-50ms timeline -->
![graceful-50ms: zaman çizelgesi](lesson.graceful-50ms.svg)
<!-- /exitdrill -->

`
