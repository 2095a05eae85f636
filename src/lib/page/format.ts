import { clip, showCall, showExpectation } from '#core/text/describe.ts';
import type { RunKind } from '#core/receipt/receipt.ts';
import type { Fixture } from '#core/scenario/scenario.ts';

/** In UTC, so that the server and the browser write the same. */
export function showTime(time: string | number): string {
  const iso = new Date(time).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function showFixture(name: string, fixture: Fixture): string {
  return `${clip(showCall(name, fixture.args), 300)} → ${clip(showExpectation(fixture), 300)}`;
}

export const KIND_NAMES: Record<RunKind, string> = { heal: 'heal run', code: 'code run', repo: 'task' };
