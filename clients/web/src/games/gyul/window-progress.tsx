/** Who has played in the open window, for the host. */
import type { WindowProgress } from "@hap-hall/client";
import { useLoad } from "../../app/hooks";
import { useMatch } from "../../match/state";
import { Loading, Problem } from "../../ui/controls";
import { list } from "../../ui/format";
import { t } from "../../words/text";

const REFRESH_MS = 5000;

const STATES = [
  ["waiting", t("Not started")],
  ["playing", t("Under way")],
  ["finished", t("Finished")],
] as const;

function Rows({ progress }: { progress: readonly WindowProgress[] }) {
  return (
    <dl class="progress">
      {STATES.map(([state, title]) => {
        const names = progress.filter((one) => one.state === state).map(({ name }) => name);
        return (
          names.length > 0 && (
            <>
              <dt>{title}</dt>
              <dd>{list(names)}</dd>
            </>
          )
        );
      })}
    </dl>
  );
}

/** A host who plays follows the match as her seat, which hears nothing of the others. */
function PlayingHostsRows() {
  const { view, host } = useMatch();
  const { value, problem } = useLoad(
    async () => host?.match.getView({ matchId: view.matchId }),
    [host],
    { refreshMs: REFRESH_MS, version: view.step },
  );
  if (!value) return problem ? <Problem text={problem} /> : <Loading />;
  return (
    <>
      <Rows progress={value.view?.window?.progress ?? []} />
      <p class="soft">{t("You play too, so you are not told who has finished.")}</p>
    </>
  );
}

export function Progress() {
  const { role, window } = useMatch().view;
  return (
    <>
      {role === "host" ? <Rows progress={window?.progress ?? []} /> : <PlayingHostsRows />}
      <p class="soft">
        {t("More time or a new deadline moves the window's close. A round keeps its length.")}
      </p>
    </>
  );
}
