// Medians, ratios, and the table that they are printed in.

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

/** Runs each variant in turn, round after round, so that all share the machine's moods. */
export async function sideBySide(rounds, ...variants) {
  const times = variants.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, variant] of variants.entries()) {
      const time = await variant();
      // The first round only warms up.
      if (round > 0) times[index].push(time);
    }
  }
  return times.map((it) => quantile(it, 0.5));
}

export function report(measure, where, figure) {
  console.log(`${measure.padEnd(52)}${where.padEnd(10)}${figure}`);
}

export function compare(measure, where, [time, baseline]) {
  report(
    measure,
    where,
    `${time.toFixed(2)} ms / ${baseline.toFixed(2)} ms = ${(time / baseline).toFixed(2)}x`,
  );
}
