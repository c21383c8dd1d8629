// What one of the generator's players does in one round of Gyul! Hap!.
import { hapsOf } from "../../../system/harness/index.mjs";
import { GYUL_FORMS, MISREAD_MESSAGES, typeHap } from "./spelling.mjs";

const JOINTS = [" ", ", ", "; ", "\n", "\r\n"];

/** With `wait`, the player leaves out the last GYUL, which could end the round. */
export async function actInGyul(table, who, { round, symbols, sheet }, wait) {
  if (!sheet) return;
  const { random } = table;
  const haps = random.shuffled(hapsOf(symbols));
  const answers = haps.filter(() => random.chance(0.85)).map((hap) => typeHap(random, hap));
  const slip = (text) => answers.splice(random.between(0, answers.length), 0, text);
  if (random.chance(0.25)) slip(typeHap(random, random.shuffled([..."123456789"]).slice(0, 3)));
  if (haps.length > 0 && random.chance(0.15)) slip(typeHap(random, haps[0]));
  if (!wait && random.chance(0.8)) answers.push(random.pick(GYUL_FORMS));
  if (!wait && random.chance(0.1)) answers.push("123");

  const messages = random.chance(0.08) ? [random.pick(MISREAD_MESSAGES)] : [];
  while (answers.length > 0) {
    messages.push(answers.splice(0, random.between(1, 4)).join(random.pick(JOINTS)));
  }
  for (const text of messages)
    await table.attempt(who, "GyulService/SubmitAnswer", { round, text });
}
