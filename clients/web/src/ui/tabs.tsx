import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface Tab {
  name: string;
  /** How many things in it are new. */
  badge?: number;
  body: ComponentChildren;
}

interface TabsProps {
  tabs: readonly Tab[];
  current: string;
  onChange: (name: string) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs({ tabs, current, onChange }: TabsProps) {
  const id = useId();
  const index = tabs.findIndex((tab) => tab.name === current);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const next = step && tabs.at((index + step) % tabs.length);
    if (!next) return;
    onChange(next.name);
    document.getElementById(id + next.name)?.focus();
  };
  return (
    <div class="panel tabs">
      <div role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ name, badge }) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={id + name}
            aria-selected={name === current}
            aria-controls={id}
            tabIndex={name === current ? 0 : -1}
            onClick={() => {
              onChange(name);
            }}
          >
            {name}
            {badge ? (
              <span class="badge">
                {badge}
                <span class="unseen"> new</span>
              </span>
            ) : null}
          </button>
        ))}
      </div>
      <div key={current} id={id} class="stack" role="tabpanel" aria-labelledby={id + current}>
        {tabs[index]?.body}
      </div>
    </div>
  );
}
