import { canStore } from "../app/storage";
import { language, LANGUAGES, switchLanguage, type Language } from "./language";

/** A button for each other language. Without storage there is none, as a reload would lose the seat. */
export function LanguageSwitch() {
  const others = (Object.keys(LANGUAGES) as Language[]).filter((code) => code !== language);
  if (!canStore()) return null;
  return (
    <>
      {others.map((code) => (
        <button type="button" class="quiet" lang={code} onClick={() => switchLanguage(code)}>
          {LANGUAGES[code]}
        </button>
      ))}
    </>
  );
}
