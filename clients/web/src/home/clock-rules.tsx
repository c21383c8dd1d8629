/** The fields for early closing and extensions, for the form for a new match and the Host tab. */
import { CheckField, SelectField, type Option } from "../ui/fields";
import { t } from "../words/text";
import type { Binding } from "./form";

const EXTENSIONS_MAX = 10;
export const USUAL_EXTENSIONS = "1";

const EXTENSION_OPTIONS = Array.from({ length: EXTENSIONS_MAX + 1 }, (_, count): Option => [
  String(count),
  count === 0 ? t("None") : String(count),
]);

export function NoEarlyCloseField(binding: Binding<boolean>) {
  return <CheckField label={t("Never close early, even when all are ready")} {...binding} />;
}

export function ExtensionsField(binding: Binding<string>) {
  return (
    <SelectField
      label={t("Extensions of 12 hours that each player gets")}
      options={EXTENSION_OPTIONS}
      {...binding}
    />
  );
}
