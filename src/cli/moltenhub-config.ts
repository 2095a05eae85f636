import { existsSync } from 'node:fs';
import * as z from 'zod';
import { parseJsonc } from '#tasks/config-file.ts';
import { readTextFile } from './files.ts';

/** The later one wins. */
const FILES = ['.moltenhub/init.json', '.moltenhub/config.json'];

const SETTINGS = {
  github_token: 'GITHUB_TOKEN',
  agent_harness: 'HARNESS_AGENT_HARNESS',
  agent_command: 'HARNESS_AGENT_COMMAND',
  base_url: 'MOLTEN_HUB_URL',
  bind_token: 'MOLTEN_HUB_TOKEN',
  agent_token: 'MOLTEN_HUB_TOKEN',
  session_key: 'MOLTEN_HUB_SESSION_KEY',
};

/** `environment`, filled in from the files that MoltenHub Code keeps in the current folder. */
export function withMoltenHubConfig(environment: Record<string, string | undefined>): typeof environment {
  const found: Record<string, string> = {};
  for (const file of FILES.filter(existsSync)) {
    const schema = z.object(
      Object.fromEntries(Object.keys(SETTINGS).map((field) => [field, z.string().nullish()])),
    );
    const fields = parseJsonc(readTextFile(file), file, schema);
    for (const [field, name] of Object.entries(SETTINGS)) if (fields[field]) found[name] = fields[field];
  }
  const unset = Object.entries(found).filter(([name]) => !environment[name]);
  // A file with a hub token is already bound, and the environment's may be the spent one that bound it.
  const hub = found.MOLTEN_HUB_TOKEN ? ['MOLTEN_HUB_TOKEN', 'MOLTEN_HUB_URL'] : [];
  return {
    ...environment,
    ...Object.fromEntries(unset.filter(([name]) => name !== 'MOLTEN_HUB_URL')),
    ...Object.fromEntries(hub.flatMap((name) => (found[name] ? [[name, found[name]]] : []))),
  };
}
