// A Hap Hunt whose six players hold every power that has a control, and a page to sit at it.
import { inspect, isDeepStrictEqual } from "node:util";
import { click, linkOf, region, seatLink, until } from "./harness.mjs";

const SPACES = ["A1", "F1", "A6", "F6", "C1", "C3", "D4", "D1", "C6"];
const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
/** Each player's powers, and where the first round takes them. The first three cards are a hap. */
const PLAYERS = {
  Ann: { picks: ["movement-3", "bonus-3"], to: "B2", card: "TRB" },
  Bob: { picks: ["card-3", "restriction-3"], to: "E2", card: "SRB" },
  Cy: { picks: ["movement-5", "bonus-5"], to: "B5", card: "CRB" },
  Dee: { picks: ["card-1", "interaction-2"], to: "E5", card: "TGW" },
  Eve: { picks: ["card-4", "bonus-2"], to: "C3" },
  Fay: { picks: ["card-5", "interaction-3"], to: "D4" },
};

function layout() {
  const product = (...parts) =>
    parts.reduce((all, part) => all.flatMap((start) => [...part].map((end) => start + end)), [""]);
  const placed = Object.values(PLAYERS)
    .filter(({ card }) => card)
    .map(({ to, card }) => ({ at: to, card }));
  const cards = product("TSC", "RBG", "BGW").filter(
    (card) => !placed.some((one) => one.card === card),
  );
  const free = product("ABCDEF", "123456").filter(
    (at) => !SPACES.includes(at) && !placed.some((one) => one.at === at),
  );
  return {
    spaces: SPACES.map((at, index) => ({ at, number: index + 1 })),
    board: [...placed, ...free.map((at, index) => ({ at, card: cards[index] }))],
  };
}

/** A new match, drafted and at its placement. `picks` gives some players other powers. */
export async function draftedMatch(stack, { picks: others = {}, tome } = {}) {
  const seats = Object.keys(PLAYERS).map((name) => ({ name, tome: name === tome }));
  const match = await stack.create({ seed: "extras", seats, ...layout() });
  await match.skipTo("draft");
  for (const [name, { picks }] of Object.entries(PLAYERS)) {
    await match.send(name, "LobbyService/PickPowers", { round: 1, picks: others[name] ?? picks });
  }
  await match.reach("placement");
  return match;
}

/** Starts everybody one step from their square. Returns a function that plays those steps. */
export async function place(match) {
  const directions = {};
  for (const [name, { to }] of Object.entries(PLAYERS)) {
    const { you, owed } = await match.view(name);
    const direction = (directions[name] = you.cardinals[0][0]);
    const at = String.fromCharCode(
      ...STEPS[direction].map((step, axis) => to.charCodeAt(axis) - step),
    );
    await match.send(name, "HuntService/ChooseStart", {
      at,
      chosenCard: owed.some(({ kind }) => kind === "chosen-card") ? "TRB" : "",
    });
  }
  await match.reach("round", 1);
  return async () => {
    for (const [name, direction] of Object.entries(directions)) {
      await match.send(name, "HuntService/SubmitOrder", {
        round: 1,
        order: { direction, moves: [1] },
      });
    }
    await match.reach("round", 2);
  };
}

/** A match in its second round, in which four players hold a card. */
export async function matchInRound2(stack, options) {
  const match = await draftedMatch(stack, options);
  const playFirstRound = await place(match);
  await playFirstRound();
  return match;
}

/** Returns a function that opens a seat on a new page with a `link`, and closes the last one. */
export function oneSeatAtATime(visit) {
  let page;
  return async (match, name, settings) => {
    await page?.context().close();
    page = await visit("about:blank", settings);
    const link = await linkOf(page);
    const controls = controlsOf(page, match);
    await controls.sitAs(name);
    return { match, page, link, ...controls };
  };
}

export function controlsOf(page, match) {
  return {
    pick: (group, name) => click(page.getByRole("group", { name: group }), name),
    /** Opens a seat, with the controls of its powers unfolded. */
    async sitAs(name) {
      await page.goto(seatLink(match, name));
      await page.locator(".players .who:has(.mine)", { hasText: name }).waitFor();
      for (const summary of await region(page, "My powers").locator("summary").all())
        await summary.click();
    },
    /** Waits until the server's copy of an order has these fields. */
    orderBecomes: (name, expected) =>
      until(`${name}'s order to be ${inspect(expected)}`, async () => {
        const { order = {} } = (await match.view(name)).you;
        const same = ([field, value]) => isDeepStrictEqual(order[field], value);
        return Object.entries(expected).every(same);
      }),
  };
}
