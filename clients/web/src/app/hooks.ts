import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { errorText } from "../words/server";
import { t } from "../words/text";
import { mayPass } from "./api";
import { storeInTab, readStored } from "./storage";

const RETRY_PAUSE_MS = 1500;
const STORED = "hap-stored";
const REACHED = "hap-server-reached";

/** Says that the server answers again, which clears every error that said it did not. */
export function noteServerReached(): void {
  dispatchEvent(new Event(REACHED));
}

export interface ActionState {
  busy: boolean;
  /** Why the last call failed, as a sentence. */
  problem: string;
  error?: unknown;
  start: (call: () => Promise<unknown>) => void;
}

/** The state of a call that a control makes. A match's commands go through its queue instead. */
export function useAction(): ActionState {
  const [state, setState] = useState<{ busy: boolean; error?: unknown }>({ busy: false });
  useEffect(() => {
    const clear = () => setState((old) => (mayPass(old.error) ? { busy: false } : old));
    addEventListener(REACHED, clear);
    return () => removeEventListener(REACHED, clear);
  }, []);
  const start = (call: () => Promise<unknown>) => {
    setState({ busy: true });
    // Within a promise, so that a call that throws at once is reported too.
    new Promise((resolve) => resolve(call())).then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error }),
    );
  };
  return { ...state, problem: state.error ? errorText(state.error) : "", start };
}

export interface Loaded<Value> {
  value?: Value;
  /** Why the last try failed, as a sentence. */
  problem?: string;
  error?: unknown;
}

export interface LoadOptions {
  /** Loads again this often, while the page is visible. */
  refreshMs?: number;
  /** Loads again whenever this changes. The value stays meanwhile, and goes if that is refused. */
  version?: unknown;
}

/**
 * Loads a value for `inputs`, and never gives one that was loaded for others. While the server is
 * away it reports the problem and keeps trying.
 */
export function useLoad<Value>(
  load: () => Promise<Value>,
  inputs: readonly unknown[],
  { refreshMs, version }: LoadOptions = {},
): Loaded<Value> {
  const subject = useMemo(() => ({}), inputs);
  const [loaded, setLoaded] = useState<Loaded<Value> & { subject?: object }>({});
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const again = (pauseMs = refreshMs) => {
      if (!pauseMs) return;
      timer = window.setTimeout(() => (document.hidden ? again(pauseMs) : fetchNow()), pauseMs);
    };
    const succeed = (value: Value) => {
      if (!wanted) return;
      setLoaded({ subject, value });
      noteServerReached();
      again();
    };
    const fail = (error: unknown) => {
      if (!wanted) return;
      const failure = { subject, error, problem: errorText(error) };
      setLoaded((old) => ({ ...(mayPass(error) && old.subject === subject && old), ...failure }));
      again(mayPass(error) ? RETRY_PAUSE_MS : refreshMs);
    };
    const fetchNow = () => void load().then(succeed, fail);
    fetchNow();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [subject, version]);
  return loaded.subject === subject ? loaded : {};
}

/** Draws the component again whenever `saveAndShow` changes a stored value. */
export function useStorage(): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const listener = () => redraw({});
    addEventListener(STORED, listener);
    return () => removeEventListener(STORED, listener);
  }, []);
}

/** Stores a value by `save`, which is `store` or `storeInTab`, and redraws what shows such values. */
export function saveAndShow(save: typeof storeInTab, key: string, value: string): void {
  save(key, value);
  dispatchEvent(new Event(STORED));
}

/** Like `useState`, but the value is kept under `key`, and survives a reload of this tab. */
export function useTabState(key: string): [string, (value: string) => void] {
  useStorage();
  return [readStored(key), (value) => saveAndShow(storeInTab, key, value)];
}

/** Whether most of the element is on screen, in a tab that is being looked at. */
export function useIsInSight(find: () => Element | null): boolean {
  const [isOnScreen, setOnScreen] = useState(false);
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => setOnScreen(entries.at(-1)?.isIntersecting ?? false),
      { threshold: 0.5 },
    );
    const onChange = () => setHidden(document.hidden);
    const element = find();
    if (element) observer.observe(element);
    document.addEventListener("visibilitychange", onChange);
    return () => {
      observer.disconnect();
      document.removeEventListener("visibilitychange", onChange);
    };
  }, []);
  return isOnScreen && !isHidden;
}

/** Listens for keys that no field, dialog or control uses. `onKey` returns whether it used the key. */
export function useKeys(onKey: (key: string, event: KeyboardEvent) => boolean): void {
  const latest = useRef(onKey);
  latest.current = onKey;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const { target, ctrlKey, metaKey, altKey, repeat, defaultPrevented } = event;
      if (ctrlKey || metaKey || altKey || repeat || defaultPrevented) return;
      const owners = "input:not([type=checkbox]), textarea, select, dialog";
      if (target instanceof Element && target.closest(owners)) return;
      if (latest.current(event.key, event)) event.preventDefault();
    };
    addEventListener("keydown", listener);
    return () => {
      removeEventListener("keydown", listener);
    };
  }, []);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = [title, t("Hap Hall")].filter(Boolean).join(" · ");
  }, [title]);
}
