kind: queue
description:
  en: The consumer is down for six days, and the edge queue keeps messages for four.
  tr: Tüketici altı gün kapalı kalır; uçtaki kuyruk ise iletileri dört gün saklar.
include: queue-edge.yaml
messages: { nights: 6 }
consumer: { outages: [{ at: 0, for: 6d }] }
expect: { messages: 14400, expired: 4800 }
