/** A deep copy of a message. It is many times faster than `structuredClone`. */
export function copy<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy) as T;
  if (value instanceof Uint8Array) return value.slice() as T;
  const result = { ...value };
  for (const name in result) {
    if (typeof result[name] === "object") result[name] = copy(result[name]);
  }
  return result;
}
