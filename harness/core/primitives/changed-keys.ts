/** The keys on which two records differ. A key that one of them lacks is null there. */
export function changedKeys<Value>(
  a: Readonly<Record<string, Value>>,
  b: Readonly<Record<string, Value>>,
): { readonly key: string; readonly a: Value | null; readonly b: Value | null }[] {
  return Object.keys({ ...a, ...b })
    .map((key) => ({ key, a: a[key] ?? null, b: b[key] ?? null }))
    .filter((change) => change.a !== change.b);
}
