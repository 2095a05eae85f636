import { clip, inert } from '#core/text/describe.ts';
import type { TranscriptEntry } from '#core/protocol/activity.ts';

export function speakerOf(entry: TranscriptEntry): string {
  if (entry.type === 'tool_call') return `Agent calls ${inert(clip(entry.name, 60))}`;
  if (entry.type === 'tool_result') return `${inert(clip(entry.name, 60))} ${entry.ok ? 'returns' : 'fails'}`;
  return { prompt: 'Referee asks', text: 'Agent says', thinking: 'Agent thinks' }[entry.type];
}
