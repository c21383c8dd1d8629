// Reads the score sheet on a page, and the calls by which the page learns of past rounds.
import { fromBinary } from "@bufbuild/protobuf";
import { ListRoundsRequestSchema } from "@hap-hall/client";
import { region, sees } from "./harness.mjs";

/** A player's entries, each with its counted points and those of its reasons, and the total. */
export async function readSheet(page, name) {
  const sheet = region(page, "Score sheet");
  await sheet.getByLabel("Whose score sheet").selectOption({ label: name });
  await sees(sheet, "Total");
  return sheet.evaluate((panel) => {
    const read = (element) => Number(element?.textContent.replace("−", "-") ?? 0);
    const entries = [...panel.querySelectorAll(".score-sheet > li")].map((entry) => ({
      title: entry.querySelector("h3").textContent,
      points: read(entry.querySelector(".entry b")),
      reasons: [...entry.querySelectorAll(".rows :is(.gain, .loss)")].map(read),
    }));
    return { entries, total: read(panel.querySelector(".total :last-child")) };
  });
}

/**
 * Notes the `after` of each ListRounds in `listed`, and fails GetHistory while `isHistoryRefused`.
 * Call it before the page is opened.
 */
export async function watchReads(page) {
  const reads = { listed: [], isHistoryRefused: false };
  // With no WebSocket each call is a request of its own, which can be told by its address.
  await page.addInitScript(() => (window.WebSocket = undefined));
  await page.route(/\/ListRounds$/, (route) => {
    reads.listed.push(fromBinary(ListRoundsRequestSchema, route.request().postDataBuffer()).after);
    return route.continue();
  });
  await page.route(/\/GetHistory$/, (route) =>
    reads.isHistoryRefused
      ? route.fulfill({ status: 500, json: { code: "internal", message: "it broke" } })
      : route.continue(),
  );
  return reads;
}
