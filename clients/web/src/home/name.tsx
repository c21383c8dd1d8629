import { useId, useState } from "preact/hooks";
import { useAction } from "../app/hooks";
import { rename, type User } from "../app/user";
import { Problem } from "../ui/controls";
import { rich, t } from "../words/text";

/** A guest's name is saved on leaving the field, so the next click already plays under it. */
export function NameField({ me }: { me: User }) {
  const id = useId();
  const [name, setName] = useState(me.name);
  const saving = useAction();
  const save = () => {
    const renamed = rename(name);
    saving.start(() => renamed);
  };
  if (me.nameIsFixed)
    return <p class="soft">{rich("You play as <b>{name}</b>.", { name: <bdi>{me.name}</bdi> })}</p>;
  return (
    <div class="field name-field">
      <label for={id}>{t("Your name")}</label>
      <input
        id={id}
        value={name}
        readOnly={!me.guest}
        autocomplete="nickname"
        aria-invalid={saving.problem !== ""}
        onInput={(event) => setName(event.currentTarget.value)}
        onChange={save}
      />
      <Problem text={saving.problem} />
    </div>
  );
}
