# Six made-up sites that send meter readings, shared by the experiments of this folder.
sites:
  west: { messages: 610, latency: { central: 12ms, edge: 5ms }, offset: +0 }
  north: { messages: 520, latency: { central: 38ms, edge: 7ms }, offset: +0 }
  east:
    {
      messages: 430,
      latency: { central: 74ms, edge: 9ms },
      offset: +2,
      shift: &summer { by: 60m, from: 2026-03-28, days: 217 },
    }
  south: { messages: 350, latency: { central: 51ms, edge: 6ms }, offset: +1 }
  highland: { messages: 280, latency: { central: 96ms, edge: 11ms }, offset: +3, shift: *summer }
  harbour: { messages: 210, latency: { central: 63ms, edge: 8ms }, offset: +2, shift: *summer }
