/** The server's sentences, with cards drawn and powers named in place of their notation. */
import { Card } from "../ui/card";
import { useMatch } from "./state";

const NOTATION = String.raw`\b[TSC][RBG][BGW]\b\*?|\b[a-z]+-\d\b`;

const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function Prose({ text }: { text: string }) {
  const { view, rules } = useMatch();
  // Names are matched first, so that a player called SRB stays a name.
  const names = view.seats
    .map(({ name }) => name)
    .filter((name) => new RegExp(NOTATION).test(name));
  const parts = text.split(new RegExp(`(${[...names.map(literally), NOTATION].join("|")})`));
  const draw = (part: string, index: number) => {
    if (index % 2 === 0 || names.includes(part)) return part;
    if (!part.includes("-")) return <Card card={part} />;
    const power = rules.powers.find(({ id }) => id === part);
    const space = rules.spaces.find(({ number }) => `space-${number}` === part);
    return (power ?? space)?.title ?? part;
  };
  return <span class="prose">{parts.map(draw)}</span>;
}

export function Warnings({ texts }: { texts: readonly string[] }) {
  return (
    <>
      {texts.map((text) => (
        <p class="warning">
          <Prose text={text} />
        </p>
      ))}
    </>
  );
}
