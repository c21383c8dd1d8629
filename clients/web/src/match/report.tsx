/** A round's public report, as text that is ready to post. */
import { useState } from "preact/hooks";
import { useLoad } from "../app/hooks";
import { Copyable, Problem } from "../ui/controls";
import { TextField } from "../ui/fields";
import { useMatch } from "./state";

export function Report() {
  const { view, client } = useMatch();
  const [round, setRound] = useState("");
  const { value, problem } = useLoad(
    () => client.match.getReport({ matchId: view.matchId, round: Number(round) }),
    [round],
  );
  return (
    <>
      <TextField
        type="number"
        label="Round"
        placeholder="The latest"
        value={round}
        onChange={setRound}
      />
      {problem ? (
        <Problem text={problem} />
      ) : (
        <Copyable long label="Ready to post" text={value?.text ?? ""} />
      )}
    </>
  );
}
