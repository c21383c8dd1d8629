/**
 * What outlasts a reload. A tab's own copy comes first, so that two tabs can hold two seats of one
 * match. A frame may be refused storage altogether; values then last as long as the page.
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

function write(area: Area, key: string, value: string): void {
  try {
    if (value) window[area].setItem(PREFIX + key, value);
    else window[area].removeItem(PREFIX + key);
  } catch {
    // The copy in memory serves.
  }
}

/** Empty if nothing is kept. */
export function readStored(key: string): string {
  return memory.get(key) ?? read("sessionStorage", key) ?? read("localStorage", key) ?? "";
}

/** Keeps a value for this tab. An empty one removes it. */
export function storeInTab(key: string, value: string): void {
  memory.set(key, value);
  write("sessionStorage", key, value);
}

/** Keeps a value for this tab and for later visits. An empty one removes it. */
export function store(key: string, value: string): void {
  storeInTab(key, value);
  write("localStorage", key, value);
}
