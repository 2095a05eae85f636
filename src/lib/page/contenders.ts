import type { NamedContender, OfferedContender } from '#core/api/contenders.ts';
import { clip } from '#core/text/describe.ts';

const PROMPT_CHARS = 80;

/** A saved contender in one line. It never shows the command, which may hold a secret. */
export function showSaved(contender: NamedContender & OfferedContender): string {
  const { agent, model, effort, editFormat, systemPrompt, agentCommand, commandDigest, label } = contender;
  const facts = [
    agent,
    model,
    effort && `effort ${effort}`,
    editFormat && `edit format ${editFormat}`,
    (agentCommand ?? commandDigest) && 'its own command',
    systemPrompt && `prompt "${clip(systemPrompt, PROMPT_CHARS)}"`,
    label && `labelled "${label}"`,
  ];
  return facts.filter(Boolean).join(' · ') || "The server's default agent and model";
}
