/** The browser's storage, which may be full, or refused altogether as it can be in a frame. */

export type Area = "sessionStorage" | "localStorage";

const PREFIX = "hap.";

export function read(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keysOf(area: Area): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** An empty value removes the key. */
export function write(area: Area, key: string, value: string): void {
  try {
    if (value) window[area].setItem(PREFIX + key, value);
    else window[area].removeItem(PREFIX + key);
  } catch {
    // The caller keeps a copy in memory, which has to do.
  }
}
