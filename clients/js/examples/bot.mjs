// A bot that plays a seat in Gyul! Hap!. Usage: node bot.mjs http://SERVER/#/play/MATCH/TOKEN
import { createHapClient } from "@hap-hall/client";

const [url, matchId, token] = process.argv[2]?.match(/^(.*)#\/play\/(.*)\/(.*)$/)?.slice(1) ?? [];
if (!token) throw new Error("give a seat's address: http://SERVER/#/play/MATCH/TOKEN");

/** Three symbols are a hap if each of their three traits is all alike or all different. */
function findHaps(symbols) {
  const traits = symbols.map((symbol) => symbol.split("-"));
  const haps = [];
  for (let a = 0; a < 9; a++) {
    for (let b = a + 1; b < 9; b++) {
      for (let c = b + 1; c < 9; c++) {
        const kinds = (trait) => new Set([a, b, c].map((cell) => traits[cell][trait])).size;
        if ([0, 1, 2].every((trait) => kinds(trait) !== 2)) haps.push(`${a + 1}${b + 1}${c + 1}`);
      }
    }
  }
  return haps;
}

const hap = createHapClient({ url, token });
let answered;
for await (const { view } of hap.watch(matchId)) {
  const { round, step } = view;
  const sitsOut = view.tiebreak.length > 0 && !view.tiebreak.includes(view.you.name);
  if (view.phase === "round" && !view.paused && !sitsOut && step !== answered) {
    answered = step;
    for (const text of [...findHaps(view.symbols), "gyul"]) {
      await hap.gyul.submitAnswer({ matchId, round, step, text }).catch((error) => {
        if (error.code !== "failed_precondition") throw error; // The round may have just closed.
      });
    }
  }
  if (view.phase === "finished") {
    for (const { rank, name, score } of view.standings) console.log(`${rank}. ${name}: ${score}`);
  }
}
