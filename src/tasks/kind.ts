import { agentInfo } from '#agents/contenders.ts';
import { transcriptOf } from '#core/receipt/events.ts';
import type { KindOfRun } from '#runs/run.ts';
import { titleOf } from './naming.ts';
import { changesOf, initialState, resultOf, type TaskSpec, type TaskState } from './state.ts';

export const taskKind: KindOfRun<TaskSpec, TaskState> = {
  initialState,

  heading: (spec) => ({ title: titleOf(spec.config), agent: agentInfo(spec), seed: 0 }),

  drive: async (run) => (await import('./loop.ts')).taskLoop(run),

  record(spec, { repos, commands, next }, events) {
    const { config, origin, attachments } = spec;
    const images = attachments.flatMap(({ imageType, data }) =>
      imageType ? { mediaType: imageType, dataBase64: data } : [],
    );
    return {
      details: {
        kind: 'repo',
        title: titleOf(config),
        prompt: config.prompt,
        agent: agentInfo(spec),
        responseMode: config.responseMode,
        repos: repos.map((repo) => ({
          ...resultOf(repo),
          diff: changesOf(repo)
            .map(({ diff }) => diff)
            .join('\n'),
        })),
        commands,
        origin,
        next,
        transcript: transcriptOf(events),
      },
      input: { ...config, images },
    };
  },
};
