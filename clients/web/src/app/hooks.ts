import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { errorText } from "./api";
import { storeInTab, readStored } from "./storage";

export interface ActionState {
  busy: boolean;
  /** Why the last call failed, as a sentence. */
  problem: string;
  start: (call: () => Promise<unknown>) => void;
}

/** The last call that was started. The next one waits for it. */
interface Queue {
  current?: Promise<unknown>;
}

/** One queue for all the controls inside. Without it, each control has its own. */
export const QueueContext = createContext<Queue | undefined>(undefined);

/** Runs calls one after another, so that quick taps reach the server in the order made. */
export function useAction(): ActionState {
  const [waiting, setWaiting] = useState(0);
  const [problem, setProblem] = useState("");
  const own: Queue = useRef();
  const queue = useContext(QueueContext) ?? own;
  const start = (call: () => Promise<unknown>) => {
    setWaiting((calls) => calls + 1);
    setProblem("");
    queue.current = (queue.current ?? Promise.resolve())
      .then(call)
      .catch((error: unknown) => {
        setProblem(errorText(error));
      })
      .finally(() => {
        setWaiting((calls) => calls - 1);
      });
  };
  return { busy: waiting > 0, problem, start };
}

export interface Loaded<Value> {
  value?: Value;
  problem?: string;
}

/**
 * Loads when `inputs` change, and again every `refreshMs` while the page is visible. The old value
 * stays until the new one comes, and the reply to an outdated request is dropped.
 */
export function useLoad<Value>(
  load: () => Promise<Value>,
  inputs: readonly unknown[],
  refreshMs?: number,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    let wanted = true;
    let timer: number | undefined;
    const again = () => {
      if (!wanted || !refreshMs) return;
      timer = window.setTimeout(document.hidden ? again : fetchNow, refreshMs);
    };
    const fetchNow = () => {
      load()
        .then((value) => {
          if (wanted) setLoaded({ value });
        })
        .catch((error: unknown) => {
          if (wanted) setLoaded((old) => ({ ...old, problem: errorText(error) }));
        })
        .finally(again);
    };
    fetchNow();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, inputs);
  return loaded;
}

/** Like `useState`, but the value survives a reload of this tab. `key` must not change. */
export function useTabState(key: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => readStored(key));
  return [
    value,
    (next) => {
      storeInTab(key, next);
      setValue(next);
    },
  ];
}

/** Listens for keys pressed outside fields and dialogs. `onKey` returns whether it used the key. */
export function useKeys(onKey: (key: string) => boolean): void {
  const latest = useRef(onKey);
  latest.current = onKey;
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const { target } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
      if (
        target instanceof Element &&
        target.closest("input, textarea, select, dialog, [role=tablist]")
      )
        return;
      if (latest.current(event.key)) event.preventDefault();
    };
    addEventListener("keydown", listener);
    return () => {
      removeEventListener("keydown", listener);
    };
  }, []);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Hap Hall` : "Hap Hall";
  }, [title]);
}
