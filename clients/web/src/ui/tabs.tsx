import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { t } from "../words/text";

export interface Tab {
  id: string;
  name: string;
  /** How many things in it are new. */
  badge?: number;
  body: ComponentChildren;
}

interface TabsProps {
  tabs: readonly Tab[];
  current: string;
  onChange: (id: string) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Unread({ count }: { count?: number }) {
  if (!count) return null;
  return (
    <span class="badge" role="img" aria-label={t("{count} new", { count })}>
      {count}
    </span>
  );
}

export function Tabs({ tabs, current, onChange }: TabsProps) {
  const prefix = useId();
  const index = tabs.findIndex((tab) => tab.id === current);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const next = step && tabs.at((index + step) % tabs.length);
    if (!next) return;
    event.preventDefault();
    onChange(next.id);
    document.getElementById(prefix + next.id)?.focus();
  };
  return (
    <div class="panel tabs">
      <div role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ id, name, badge }) => (
          <button
            key={id}
            type="button"
            role="tab"
            id={prefix + id}
            aria-selected={id === current}
            aria-controls={prefix}
            tabIndex={id === current ? 0 : -1}
            onClick={() => {
              onChange(id);
            }}
          >
            {name}
            <Unread count={badge} />
          </button>
        ))}
      </div>
      <div
        key={current}
        id={prefix}
        class="stack"
        role="tabpanel"
        aria-labelledby={prefix + current}
      >
        {tabs[index]?.body}
      </div>
    </div>
  );
}
