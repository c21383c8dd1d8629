import { useMatch } from "../../match/state";
import { Warnings } from "../../words/server";

const DRAWS = ["hunt.draft.pick-drawn", "hunt.draft.gets-at-random", "hunt.start.drawn"];

/** Says which pick or start square chance made for the viewer in the last phase, and why. */
export function DrawnForYou() {
  return <Warnings phrases={useMatch().view.yourUpdate.filter(({ key }) => DRAWS.includes(key))} />;
}
