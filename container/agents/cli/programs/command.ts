import { withoutVersion, type Launcher } from '../launch.ts';

export const launch: Launcher = async ({ agentCommand = '', systemPrompt, model, work }) => ({
  program: 'bash',
  args: ['-c', agentCommand],
  env: {
    MOLT_SYSTEM_PROMPT: systemPrompt,
    MOLT_FILE: work.type === 'function' ? work.file : undefined,
    MOLT_MODEL: model?.id,
    ...(model?.api === 'anthropic-messages'
      ? { ANTHROPIC_BASE_URL: withoutVersion(model.baseUrl), ANTHROPIC_API_KEY: model.token }
      : { OPENAI_BASE_URL: model?.baseUrl, OPENAI_API_KEY: model?.token }),
  },
});
