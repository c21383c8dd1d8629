/**
 * Values that survive a reload. Each belongs to the page's user, and no other user's page can read
 * it. A tab's own value comes before the browser's, so that two tabs can hold two seats of one
 * match. If the browser refuses storage, values last only as long as the page.
 */
import { isVerified, keyPrefix } from "./member";
import { keysOf, read, write } from "./web-storage";

/** These are the browser's settings, whoever uses it. */
const SHARED_KEYS = ["theme", "language", "notify"];

const memory = new Map<string, string>();

const fullKey = (key: string) => (SHARED_KEYS.includes(key) ? key : keyPrefix + key);

/** What this tab itself has stored. */
export function readFromTab(key: string): string | undefined {
  return memory.get(key) ?? read("sessionStorage", fullKey(key));
}

/** What any tab last stored for later visits. */
export function readFromBrowser(key: string): string | undefined {
  return isVerified() || SHARED_KEYS.includes(key) ? read("localStorage", fullKey(key)) : undefined;
}

/** Returns an empty string if nothing is stored. */
export function readStored(key: string): string {
  return readFromTab(key) ?? readFromBrowser(key) ?? "";
}

/** The keys that begin with `start`, and that have a value. */
export function storedKeys(start: string): string[] {
  const saved = [...keysOf("sessionStorage"), ...keysOf("localStorage")]
    .filter((key) => key.startsWith(keyPrefix))
    .map((key) => key.slice(keyPrefix.length));
  const keys = new Set([...memory.keys(), ...saved]);
  return [...keys].filter((key) => key.startsWith(start) && readStored(key));
}

/** Whether what is stored will outlast a reload. */
export function canStore(): boolean {
  write("sessionStorage", "probe", "1");
  return read("sessionStorage", "probe") === "1";
}

/** Stores a value for this tab only. An empty value removes it. */
export function storeInTab(key: string, value: string): void {
  memory.set(key, value);
  write("sessionStorage", fullKey(key), value);
}

/** Stores a value for this tab and for later visits. An empty value removes it. */
export function store(key: string, value: string): void {
  storeInTab(key, value);
  write("localStorage", fullKey(key), value);
}

/** Removes `value` from the tab and from the browser, and leaves any other value of the key. */
export function unstore(key: string, value: string): void {
  if (readFromBrowser(key) === value) write("localStorage", fullKey(key), "");
  if (readFromTab(key) !== value) return;
  memory.delete(key);
  write("sessionStorage", fullKey(key), "");
}
