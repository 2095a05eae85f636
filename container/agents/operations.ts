import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isProgram } from '#core/agent/registry.ts';
import type { AgentSetup, Attachment } from '#core/protocol/agent.ts';
import type { Operations } from '#core/protocol/operations.ts';
import { checkoutFiles, sourceIn } from '../files/files.ts';
import { ConfinedFolder } from '../files/workspace.ts';
import type { RefereeLink } from '../referee-link.ts';
import type { AgentShell } from '../shell/agent-shell.ts';
import type { Agent, AgentModule, AttachedFile } from './agent.ts';

/** On demand, so that a runner which is not warm pays only for the agent that it uses. */
export const loadAgent = (folder: string): Promise<AgentModule> => import(`../agents/${folder}/index.ts`);

/** Outside the workspace, so that they are no part of the work. */
async function save(attachments: Attachment[]): Promise<AttachedFile[]> {
  if (attachments.length === 0) return [];
  const folder = await mkdtemp(join(tmpdir(), 'attached-'));
  const files = attachments.map((file) => ({ ...file, path: join(folder, file.name) }));
  await Promise.all(files.map(({ path, data }) => writeFile(path, data, 'base64')));
  return files;
}

/** One run's agent, at work in the folder `root`. */
export function agentOperations(
  link: RefereeLink,
  root: string,
  inSandbox: boolean,
): Operations<'begin' | 'turn' | 'placeFile' | 'readFile'> {
  const workspace = new ConfinedFolder(root);
  let agent: Agent;
  let shell: AgentShell | null = null;

  return {
    async begin(setup: AgentSetup) {
      const { work } = setup;
      const files =
        work.type === 'function' ? workspace.within(work.writeScope) : checkoutFiles(join(root, work.dir));
      if (inSandbox) {
        const { openShell } = await import('../shell/agent-shell.ts');
        shell = await openShell(root, { setup, referee: link, files });
      }
      const { createAgent } = await loadAgent(isProgram(setup) ? 'cli' : setup.agent);
      agent = createAgent({ setup, referee: link, files, shell });
      return null;
    },

    async turn({ prompt, attachments }) {
      const signal = link.turn;
      const attached = await save(attachments);
      const listing =
        attached.length > 0 ? ['\nAttached files:', ...attached.map(({ path }) => `- ${path}`)] : [];
      try {
        return await agent.turn([prompt, ...listing].join('\n'), signal, attached);
      } catch (error) {
        if (signal.aborted) return { end: 'aborted', detail: '' };
        throw error;
      } finally {
        // Nothing that the agent started may go on while its work is collected.
        await shell?.close();
      }
    },

    async placeFile({ file, source }) {
      workspace.clear();
      if (source !== null) workspace.place(file, source);
      else if (inSandbox) workspace.makeFolderFor(file);
      return null;
    },

    readFile: async ({ file }) => sourceIn(workspace, file),
  };
}
