// A newcomer's first Hap Hunt, played by doing what the coach says.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  checkScreen,
  click,
  openHall,
  PHONE,
  reaches,
  region,
  sees,
  tap,
  until,
} from "./harness.mjs";

const coachOf = (page) => page.locator("section.coach");

/** The lesson's title, and what its task names in bold or draws, in order. */
const readLesson = (page) =>
  coachOf(page).evaluate((coach) => ({
    title: coach.querySelector("h2")?.textContent,
    text: coach.textContent,
    steps: [...coach.querySelectorAll(".task :is(b, [role=img])")].map((part) =>
      part.matches("b") ? { words: part.textContent } : { card: part.ariaLabel },
    ),
  }));

/** The control that a step names. Of two cards alike, the later picker's follows the earlier's. */
function controlFor(page, { words, card }, cardsPicked) {
  if (/^[A-F][1-6]$/.test(words)) return page.getByRole("button", { name: `${words}: ` });
  if (words) return page.locator("button, summary").filter({ hasText: words });
  const cards = button(page, card).or(button(page, `${card} hap`));
  return cardsPicked > 0 ? cards.last() : cards.first();
}

/** Does what the coach says, and waits for the next lesson. Returns the title of the one done. */
async function follow(page, look = async () => {}) {
  const { title, text, steps } = await until("a task", async () => {
    const lesson = await readLesson(page);
    return lesson.steps.length > 0 && lesson;
  });
  const heading = await page.locator("h1").textContent();
  for (const [index, step] of steps.entries()) {
    const cardsPicked = steps.slice(0, index).filter(({ card }) => card).length;
    const control = controlFor(page, step, cardsPicked);
    await until(`the coach to point at ${step.words ?? step.card}`, () =>
      control.evaluate((element) => getComputedStyle(element).outlineStyle === "dashed"),
    );
    await look(title, index);
    await tap(control);
  }
  await until("the next lesson", async () => {
    const hasMovedOn = (await page.locator("h1").textContent()) !== heading;
    return hasMovedOn || (await readLesson(page)).text !== text;
  });
  return title;
}

async function followToTheEnd(page, look) {
  const titles = [];
  while ((await coachOf(page).locator(".buttons").count()) === 0)
    titles.push(await follow(page, look));
  return titles;
}

test("the tutorial", async (t) => {
  const { visit, step } = await openHall(t);
  const page = await visit("/", { viewport: PHONE });

  await step("following the coach scores a hap, uses a power and makes a trade", async () => {
    await click(region(page, "Hap Hunt"), "Learn by playing");
    await reaches(page, "Round 1 of 5");
    const titles = [await follow(page)];
    await page.reload();
    await reaches(page, "Round 2 of 5");
    const screens = { "A hap/1": "coach", "A trade/3": "coach-trade", "A power/2": "coach-power" };
    const look = (title, index) => {
      const screen = screens[`${title}/${index}`];
      return screen && checkScreen(page, screen);
    };
    titles.push(...(await followToTheEnd(page, look)));
    assert.deepEqual(titles, [
      "Moving",
      "The flip",
      "A hap",
      "Special spaces",
      "A trade",
      "A power",
      "All together",
    ]);
    const sheet = region(page, "Score sheet");
    await sees(sheet, "Total");
    assert.equal(await sheet.getByText("for the hap").count(), 2);
    await sees(region(page, "Your last round"), "with Transformer");
    await region(page, "You win!").waitFor();
    await sees(coachOf(page), "Nest egg, paid at the end");
    await checkScreen(page, "coach-end");
    await click(page, "Replay");
    await page.getByRole("slider").press("End");
    await sees(region(page, "Trades"), "Ada gave");
  });

  await step("a player who goes another way is still coached to the end", async () => {
    await click(page, "Learn again");
    await reaches(page, "Round 1 of 5");
    await tap(page.getByRole("button", { name: "B2: " }));
    await click(page, "Play this move");
    await reaches(page, "Round 2 of 5");
    const titles = await followToTheEnd(page);
    for (const title of ["The flip", "A trade", "A power"])
      assert.ok(titles.includes(title), `${title} is not among ${titles}`);
  });

  await step("the real match that it offers has a draft, and no coach", async () => {
    await click(page, "Play a real match");
    await reaches(page, "Draft, round 1");
    await page.locator("[data-power]").first().waitFor();
    assert.equal(await coachOf(page).count(), 0);
  });

  await step("it is recognised in another language", async () => {
    const korean = await visit("/", { locale: "ko-KR" });
    await korean.locator("html[lang=ko]").waitFor();
    await tap(korean.locator(".game-tile button:nth-of-type(3)"));
    await follow(korean);
    await korean.locator(".hand .cards .card").first().waitFor();
  });
});
