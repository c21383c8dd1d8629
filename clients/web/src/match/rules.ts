import type { GetRulesResponse, HapClient } from "@hap-hall/client";
import { say } from "../words/server";

/** The powers and the spaces, in the page's language. */
export async function loadRules(client: HapClient): Promise<GetRulesResponse> {
  const rules = await client.match.getRules();
  const word = (key: string, text: string) => text && say({ key, text });
  for (const power of rules.powers)
    for (const part of ["title", "text", "warning"] as const)
      power[part] = word(`hunt.power.${power.id}.${part}`, power[part]);
  for (const space of rules.spaces)
    for (const part of ["title", "text"] as const)
      space[part] = word(`hunt.space.${space.number}.${part}`, space[part]);
  return rules;
}
