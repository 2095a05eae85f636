import type { ServerResponse } from 'node:http';

// One tool call, or else a closing remark, in the two protocols that are only passed through.

export interface Call {
  name: string;
  /** Text is for a tool that takes free-form input. */
  args: object | string;
}

type Event = { type: string } & Record<string, unknown>;

const stream = (events: Event[]) => (response: ServerResponse) =>
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));

export function responsesTurn(call: Call | null) {
  const calling = ({ name, args }: Call) =>
    typeof args === 'string'
      ? { type: 'custom_tool_call', call_id: 'call_1', name, input: args }
      : { type: 'function_call', call_id: 'call_1', name, arguments: JSON.stringify(args) };
  const item = call
    ? calling(call)
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 40 },
    output_tokens: 20,
    total_tokens: 120,
  };
  return stream([
    { type: 'response.created', response: { id: 'resp_1' } },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id: 'resp_1', usage } },
  ]);
}

export function messagesTurn(call: Call | null) {
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', id: 'toolu_1', name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  const message = {
    id: `msg_${call ? 1 : 2}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    usage: { input_tokens: 100, output_tokens: 0 },
  };
  return stream([
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 20 },
    },
    { type: 'message_stop' },
  ]);
}
