import { Trouble } from '../trouble.ts';
import type { StopReason } from './protocol.ts';

const STOPS: [StopReason, RegExp][] = [
  ['finished', /^(stop|stop_sequence|end|end_turn|eos|eos_token|complete|completed|pause_turn)$/],
  ['finished', /^(tool_calls?|tool_use|function_call)$/],
  ['length', /^(length|max_tokens|max_output_tokens|model_length|model_context_window_exceeded)$/],
  ['refused', /^(content_filter|refusal|sensitive|safety|recitation|prohibited_content|blocklist)\b/],
];

/** Reads a provider's word for why a reply ended. Any that Molt does not know is the provider's failure. */
export function readStop(reason: string): StopReason {
  const word = reason.toLowerCase();
  const [stop] = STOPS.find(([, words]) => words.test(word)) ?? [];
  if (stop) return stop;
  const kind = /malformed_function_call|unexpected_tool_call/.test(word) ? 'unparsable' : 'cut';
  throw new Trouble(kind, `it ended with "${reason}"`);
}
