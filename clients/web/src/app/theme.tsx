import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../words/text";
import { store, readStored } from "./storage";

const SYSTEM_IS_DARK = matchMedia("(prefers-color-scheme: dark)");

const systemTheme = () => (SYSTEM_IS_DARK.matches ? "dark" : "light");

/** The theme follows the system's, until the player picks the other one. */
export function ThemeSwitch() {
  const [system, setSystem] = useState(systemTheme);
  const [chosen, setChosen] = useState(() => readStored("theme"));
  const theme = chosen || system;
  const other = theme === "dark" ? "light" : "dark";
  useLayoutEffect(() => {
    SYSTEM_IS_DARK.onchange = () => setSystem(systemTheme());
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const change = () => {
    const choice = other === system ? "" : other;
    store("theme", choice);
    setChosen(choice);
  };
  const label = other === "dark" ? t("Use the dark theme") : t("Use the light theme");
  return (
    <button type="button" class="quiet" aria-label={label} onClick={change}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path fill-rule="evenodd" d="M10 1a9 9 0 1 0 0 18a9 9 0 0 0 0-18Zm0 2a7 7 0 0 1 0 14Z" />
      </svg>
    </button>
  );
}
