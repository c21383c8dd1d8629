/** The links that lead to no seat: the spectators', the host's and the co-hosts'. */
import { isOver, type GetLinksResponse } from "@hap-hall/client";
import { useRef, useState } from "preact/hooks";
import { linkTo } from "../app/router";
import { secretOf } from "../app/secrets";
import { Copyable, DialogButton, Problem } from "../ui/controls";
import { SelectField, TextField } from "../ui/fields";
import { t } from "../words/text";
import { CommandButton } from "./commands";
import { useLinks } from "./host-links";
import { reissueSecret } from "./host-token";
import { useMatch } from "./state";

const REISSUED_LINKS = [
  ["spectators", t("The spectators'")],
  ["host", t("The host's")],
  ["both", t("Both")],
] as const;

function Reissue({ isCohost, onDone }: { isCohost: boolean; onDone: () => void }) {
  const { matchId, cohosts } = useMatch().view;
  const [which, setWhich] = useState("spectators");
  const host = which !== "spectators";
  const options = isCohost ? REISSUED_LINKS.slice(0, 1) : REISSUED_LINKS;
  return (
    <>
      <SelectField label={t("Link")} value={which} onChange={setWhich} options={options} />
      <p class="soft">
        {t(
          "The old link stops working at once, for everybody who has it. This browser stays in, and shows the new one.",
        )}{" "}
        {t("Seat links and the invitation stay as they are.")}
      </p>
      {host && cohosts.length > 0 && (
        <p class="warning">{t("Every co-host's link changes too, so send them their new ones.")}</p>
      )}
      <CommandButton
        kind="primary"
        method="host.reissueLinks"
        request={{ host, spectators: which !== "host", secret: host ? reissueSecret(matchId) : "" }}
        onStored={onDone}
      >
        {t("Revoke and reissue")}
      </CommandButton>
    </>
  );
}

function AddCohost() {
  const [name, setName] = useState("");
  return (
    <form class="inline" onSubmit={(event) => event.preventDefault()}>
      <TextField label={t("The new co-host's name")} value={name} onChange={setName} />
      <CommandButton
        submits
        method="host.addCohost"
        disabled={!name.trim()}
        request={{ name: name.trim() }}
        onStored={() => setName("")}
      >
        {t("Add a co-host")}
      </CommandButton>
    </form>
  );
}

function Cohosts({ links }: { links: GetLinksResponse }) {
  const { view } = useMatch();
  return (
    <>
      <p class="soft">
        {t(
          "A co-host sees what you see, and uses your controls at your cost. They cannot add co-hosts or read your link. Everybody is told who they are.",
        )}
      </p>
      {links.cohosts.map(({ name, token }) => (
        <div key={name} class="stack tight">
          <Copyable
            label={t("For the co-host {name} alone", { name })}
            text={linkTo("host", view.matchId, token)}
          />
          <CommandButton
            kind="quiet danger"
            method="host.removeCohost"
            subject={name}
            request={{ name }}
            confirm={t(
              "Their link stops working at once. They may have kept the other links, and a Discord channel that they set stays set.",
            )}
          >
            {t("Revoke the link of {name}", { name })}
          </CommandButton>
        </div>
      ))}
      {!isOver(view) && <AddCohost />}
    </>
  );
}

export function OtherLinks() {
  const { matchId } = useMatch().view;
  const { value: links, problem } = useLinks();
  // While the links load again, the last ones still say who this is, and keep a dialog open.
  const latest = useRef(links);
  const known = (latest.current = links ?? latest.current);
  // A player who is also a co-host has a seat's view, so only the links can tell.
  const cohost = known?.hostToken === "" ? known.cohosts[0]?.name : undefined;
  return (
    <>
      {links && (
        <Copyable
          label={t("For spectators")}
          text={linkTo("watch", matchId, links.spectatorToken)}
        />
      )}
      <Copyable
        label={
          cohost
            ? t("For the co-host {name}, on another device", { name: cohost })
            : t("For the host, on another device")
        }
        text={linkTo("host", matchId, secretOf("host", matchId))}
      />
      <Problem text={problem} />
      <div class="buttons">
        <DialogButton title={t("Reissue a link")}>
          {(close) => <Reissue isCohost={cohost !== undefined} onDone={close} />}
        </DialogButton>
        {known?.hostToken && (
          <DialogButton title={t("Co-hosts")}>{() => <Cohosts links={known} />}</DialogButton>
        )}
      </div>
    </>
  );
}
