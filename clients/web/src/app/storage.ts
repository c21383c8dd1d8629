/**
 * Values that survive a reload. sessionStorage is read before localStorage, so that two tabs can
 * hold two seats of one match. If the browser refuses storage, as it may in a frame, values last
 * only as long as the page.
 */

type Area = "sessionStorage" | "localStorage";

const PREFIX = "hap.";
const memory = new Map<string, string>();

function read(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

function keysOf(area: Area): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

function write(area: Area, key: string, value: string): void {
  try {
    if (value) window[area].setItem(PREFIX + key, value);
    else window[area].removeItem(PREFIX + key);
  } catch {
    // Storage is refused or full, so only the copy in memory is kept.
  }
}

/** Returns an empty string if nothing is stored. */
export function readStored(key: string): string {
  return memory.get(key) ?? read("sessionStorage", key) ?? read("localStorage", key) ?? "";
}

/** The keys that begin with `start`, and that have a value. */
export function storedKeys(start: string): string[] {
  const keys = [...memory.keys(), ...keysOf("sessionStorage"), ...keysOf("localStorage")];
  return [...new Set(keys)].filter((key) => key.startsWith(start) && readStored(key));
}

/** Whether what is stored will outlast a reload. */
export function canStore(): boolean {
  write("sessionStorage", "probe", "1");
  return read("sessionStorage", "probe") === "1";
}

/** Stores a value for this tab only. An empty value removes it. */
export function storeInTab(key: string, value: string): void {
  memory.set(key, value);
  write("sessionStorage", key, value);
}

/** Stores a value for this tab and for later visits. An empty value removes it. */
export function store(key: string, value: string): void {
  storeInTab(key, value);
  write("localStorage", key, value);
}
