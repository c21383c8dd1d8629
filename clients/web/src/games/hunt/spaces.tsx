/** The special spaces' titles and texts, in the page's language. */
import { say } from "../../words/server";
import { t } from "../../words/text";

export function spaceTitle(space: number): string {
  return say({ key: `hunt.space.${space}.title` });
}

export function spaceText(space: number): string {
  return say({ key: `hunt.space.${space}.text` });
}

export function SpaceText({ space }: { space: number }) {
  return (
    <>
      <b>{t("{space}, {title}.", { space, title: spaceTitle(space) })}</b> {spaceText(space)}
    </>
  );
}
