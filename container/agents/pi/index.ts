import type { TurnResult } from '#core/protocol/agent.ts';
import { messageOf } from '#core/errors.ts';
import { clip, plural } from '#core/text/describe.ts';
import { toolsFor } from '../../tools/registry.ts';
import type { Agent, AgentContext } from '../agent.ts';
import { createPi } from './create.ts';
import { fileIn } from './whole-file.ts';

const DETAIL_CHARS = 4_000;

/** The built-in pi: one conversation with the run's model. */
export function createAgent(context: AgentContext): Agent {
  const { setup, files } = context;
  const { work } = setup;
  const mostCalls = setup.maxToolCalls ?? Infinity;
  const wholeFile = work.type === 'function' && setup.editFormat === 'whole' ? work : null;
  let calls = 0;
  let ending: TurnResult | null = null;

  const tools = wholeFile ? [] : toolsFor(context, (detail) => (ending = { end: 'gave_up', detail }));
  const pi = createPi(context, tools, () => (wholeFile ? 0 : mostCalls - calls), {
    beforeToolCall: async () => (ending ? { block: true, reason: 'You have given up.' } : undefined),
    // Counted here because calls to unknown tools, and malformed ones, never reach beforeToolCall.
    finishTurn({ toolResults }, signal) {
      calls += toolResults.length;
      if (calls >= mostCalls)
        ending ??= {
          end: 'tool_cap',
          detail: `The turn reached its cap of ${plural(mostCalls, 'tool call')}.`,
        };
      return ending || signal?.aborted ? { action: 'end' } : undefined;
    },
  });

  async function saveReply({ file, exportName }: NonNullable<typeof wholeFile>): Promise<TurnResult> {
    const reply = pi.state.messages.at(-1);
    // Half a file would only spoil the one that is there.
    const blocks = reply?.role === 'assistant' && reply.stopReason !== 'length' ? reply.content : [];
    const source = await fileIn(
      blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      exportName,
    );
    try {
      if (source === null) throw new Error('The reply has no whole code block.');
      files.write(file, source);
      return { end: 'finished', detail: '' };
    } catch (error) {
      return { end: 'failed', detail: messageOf(error) };
    }
  }

  return {
    async turn(prompt, signal, attached = []) {
      calls = 0;
      ending = null;
      const images = attached.flatMap(({ imageType, data }) =>
        imageType ? { type: 'image' as const, mimeType: imageType, data } : [],
      );
      signal.addEventListener('abort', () => pi.abort());
      if (!signal.aborted) await pi.prompt(prompt, images);
      if (signal.aborted) return { end: 'aborted', detail: '' };
      if (ending) return ending;
      if (pi.state.errorMessage)
        return { end: 'model_error', detail: clip(pi.state.errorMessage, DETAIL_CHARS) };
      return wholeFile ? saveReply(wholeFile) : { end: 'finished', detail: '' };
    },
  };
}
