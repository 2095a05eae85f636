/** Takes one sample. Rounds count from 0, warm-ups included, so a round can choose an input of its own. */
export type Side<Sample = number> = (round: number) => Promise<Sample>;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The sides take turns, so that a change in the machine's load falls on all of them. An absent side has no samples. */
export async function inTurn<const Sides extends (Side<unknown> | undefined)[]>(
  { samples, warmUps }: { samples: number; warmUps: number },
  ...sides: Sides
): Promise<{ [At in keyof Sides]: Awaited<ReturnType<NonNullable<Sides[At]>>>[] }> {
  const series = sides.map((): unknown[] => []);
  for (let round = 0; round < warmUps + samples; round++) {
    for (const [at, side] of sides.entries()) {
      const sample = await side?.(round);
      if (side && round >= warmUps) series[at]?.push(sample);
    }
  }
  return series as never;
}

/** Does `work` for each index below `count`, with up to `width` under way. */
export async function atOnce(
  count: number,
  width: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  await Promise.all(
    Array.from({ length: width }, async () => {
      while (next < count) await work(next++);
    }),
  );
}
