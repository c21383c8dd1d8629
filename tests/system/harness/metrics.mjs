// Reading what a copy reports on its admin port.
import assert from "node:assert/strict";

/** The value of `series`, which is a metric's name with any labels. Fails if the copy lacks it. */
export async function readMetric({ service, admin }, series) {
  const lines = (await (await fetch(`${admin}/metrics`)).text()).split("\n");
  const value = lines.find((line) => line.startsWith(`${series} `))?.slice(series.length + 1);
  assert.match(value ?? "", /^\d+$/, `${service} does not count ${series}`);
  return Number(value);
}
