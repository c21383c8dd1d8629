/** Each round's report and picture, ready for the host to post. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import type { Post } from "../games/desk";
import { Action, Loading, Problem } from "../ui/controls";
import { addressOf, pngOf, savePicture, saveSvg } from "../ui/download";
import { SelectField } from "../ui/fields";
import { t } from "../words/text";
import { ReportText } from "./report";
import { useClosedPhases } from "./rounds";
import { useMatch } from "./state";

/** The clipboard is given a promise, since Safari allows a copy only during the tap itself. */
async function copyPicture(svg: string): Promise<void> {
  try {
    await navigator.clipboard.write([new ClipboardItem({ "image/png": pngOf(svg) })]);
  } catch {
    throw new Error(t("This browser will not copy the picture for us. Save it instead."));
  }
}

function Picture({ post }: { post: Post }) {
  const { view, events, client } = useMatch();
  const [copied, setCopied] = useState("");
  // An adjustment can move a piece without a new phase.
  const adjustments = events.filter(({ kind }) => kind === "adjusted").length;
  const { value, problem } = useLoad(
    () => client.match.getPicture({ matchId: view.matchId, ...post.picture }),
    [post.id],
    { version: `${view.step}/${adjustments}` },
  );
  if (!value) return problem ? <Problem text={problem} /> : <Loading />;
  const { svg } = value;
  const file = `board-${post.id}`;
  return (
    <>
      <img class="posted" src={addressOf(svg)} alt={post.name} />
      <div class="buttons">
        <Action kind="wide" run={() => copyPicture(svg).then(() => setCopied(svg))}>
          {copied === svg ? t("Copied") : t("Copy the picture")}
        </Action>
        <Action run={() => savePicture(file, svg)}>{t("Save as PNG")}</Action>
        <Action run={async () => saveSvg(file, svg)}>{t("Save as SVG")}</Action>
      </div>
    </>
  );
}

export function Posts() {
  const { game, view } = useMatch();
  const { value: rounds, problem } = useClosedPhases();
  const [chosen, choose] = useState("");
  if (!rounds) return problem ? <Problem text={problem} /> : <Loading />;
  const posts = game.desk.posts(view, rounds);
  // The newest post that is about one phase is the one that a host most often wants.
  const post =
    posts.find(({ id }) => id === chosen) ??
    posts.find(({ report, picture }) => report ?? picture?.phase);
  if (!post) return <p class="soft">{t("Nothing has been played yet.")}</p>;
  return (
    <>
      <SelectField
        label={t("What to post")}
        value={post.id}
        options={posts.map(({ id, name }) => [id, name])}
        onChange={choose}
      />
      <p class="soft">{t("All of this is public, and safe to post.")}</p>
      {post.picture && <Picture post={post} />}
      {post.report && <ReportText played={post.report} />}
    </>
  );
}
