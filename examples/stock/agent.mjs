// An agent in JavaScript that needs no key. It keeps its open guesses at `stock` as its state.
// It is handed a list of possible changes, so it is no rival to a model that has only the spec.
//
//   alienbench run --world examples/stock/stock.toml --agent "cmd:node examples/stock/agent.mjs"

import { text } from "node:stream/consumers";

const EXPERIMENTS = ["BRASS", "peg", "small|large|steel|blue|red"];

function allGuesses(longestLimit) {
  const limits = [null, ...Array.from({ length: longestLimit }, (_, index) => index + 1)];
  return [false, true].flatMap((anyCase) =>
    [false, true].flatMap((wholeWords) => limits.map((limit) => ({ anyCase, wholeWords, limit }))),
  );
}

function outputOf(pattern, guess, lines) {
  const source = guess.wholeWords ? `(?<!\\w)(?:${pattern})(?!\\w)` : pattern;
  const matches = lines.filter((line) => new RegExp(source, guess.anyCase ? "i" : "").test(line));
  return matches.slice(0, guess.limit ?? undefined).join("\n") || "[exit status 1]";
}

function respond({ method, settings, state, briefing, evidence, task }) {
  const { longest_limit: longestLimit = 5, ...unknown } = settings;
  if (Object.keys(unknown).length || !Number.isInteger(longestLimit)) {
    return { error: "its one setting is longest_limit, a whole number" };
  }
  if (method === "check") return { reply: null };

  const lines = briefing.split("```")[1].trim().split("\n");
  const { guesses, seen } = state ?? { guesses: allGuesses(longestLimit), seen: 0 };
  const fits = (guess) =>
    evidence.slice(seen).every(({ probe, result }) => outputOf(probe, guess, lines) === result);
  const left = guesses.filter(fits);
  const notes = { guesses: left, seen: evidence.length };

  if (method === "reflect") return { reply: null, state: notes };
  if (method === "probe") {
    const tells = (probe) => new Set(left.map((guess) => outputOf(probe, guess, lines))).size > 1;
    return { reply: EXPERIMENTS.find(tells) ?? null, state: notes };
  }
  if (!left.length) return { reply: "None of my guesses fits." };
  const pattern = task.split("```")[1].replace(/^\n|\n$/g, "");
  return { reply: `OUTPUT:\n${outputOf(pattern, left[0], lines)}` };
}

console.log(JSON.stringify(respond(JSON.parse(await text(process.stdin)))));
