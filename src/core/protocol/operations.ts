import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import { turnResultSchema, type AgentSetup, type Attachment } from './agent.ts';

// The referee calls a runner one operation at a time. Bytes travel as base64.

/** A repository crosses the referee in pieces of this size, so that neither a frame nor the Worker fills up. */
export const CHUNK_BYTES = 3_000_000;
/** The end of a command's output that is kept. */
export const OUTPUT_CHARS = 16_000;

export interface GitRemote {
  url: string;
  /** Only ever the GitHub token, for an address on GitHub. */
  token?: string;
}

/** A binary diff, and the commit that it applies to. */
export interface Patch {
  base: string;
  data: string;
}

interface Arguments {
  missingPrograms: { names: string[]; dir: string };

  // The agent's.
  /** Starts a new conversation. */
  begin: AgentSetup;
  turn: { prompt: string; attachments: Attachment[] };
  /** Empties the workspace, then writes a function's file. */
  placeFile: { file: string; source: string | null };
  readFile: { file: string };

  // The publisher's. `dir` names one of its repositories.
  branches: { remote: GitRemote; names: string[] };
  fetch: { dir: string; remote: GitRemote; branch: string };
  folder: { dir: string; commit: string; path: string };
  commit: {
    dir: string;
    parent: string;
    patch: Patch;
    message: string;
    author: { name: string; email: string; date: string };
  };
  /** Goes through only while the branch is at `expected`; null means that it must not exist. */
  push: {
    dir: string;
    remote: GitRemote;
    branch: string;
    commit: string;
    expected: string | null;
    dryRun: boolean;
  };
  bundle: { dir: string; commits: string[] };
  readBundle: { offset: number };

  // The agent's and the verifier's. `dir` is relative to the workspace.
  writeBundle: { data: string };
  checkout: { dir: string; branch: string; commit: string; patch: Patch | null };
  shell: { dir: string; command: string; timeoutMs: number };
  forgetSetup: { dir: string };
  diff: { dir: string; base: string; timeoutMs: number };
}

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const exit = z.object({ exitCode: z.int().nullable(), output: z.string().max(OUTPUT_CHARS) });
const change = z.object({ path: z.string(), status: z.enum(['added', 'modified', 'deleted']) });

export const RESULTS = {
  missingPrograms: z.array(z.string()),
  begin: z.null(),
  turn: turnResultSchema,
  placeFile: z.null(),
  /** Null when there is no such file, or it is too large. */
  readFile: z.string().max(LIMITS.sourceChars).nullable(),
  /** `heads` has the commit of each named branch that exists. */
  branches: z.object({
    defaultBranch: z.string().nullable(),
    heads: z.array(z.tuple([z.string(), sha])),
  }),
  fetch: sha,
  /** The names in a folder, and the text of its manifests. Null when there is no such folder. */
  folder: z.object({ names: z.array(z.string()), texts: z.record(z.string(), z.string()) }).nullable(),
  /** `diff` shows binary files as text too. */
  commit: z.union([
    z.object({ commit: sha, files: z.array(change), diff: z.string() }),
    z.enum(['conflict', 'too_large']),
  ]),
  push: z.enum(['pushed', 'moved']),
  /** Its size in bytes. */
  bundle: z.int(),
  readBundle: z.string(),
  writeBundle: z.null(),
  /** The files in which the patch conflicts with the commit. */
  checkout: z.array(z.string()),
  shell: exit,
  forgetSetup: z.null(),
  /** Null when it is too large. */
  diff: z.base64().nullable(),
} satisfies Record<keyof Arguments, z.ZodType>;

export type Operation = keyof Arguments;
export type ArgumentsOf<Name extends Operation> = Arguments[Name];
export type ResultOf<Name extends Operation> = z.output<(typeof RESULTS)[Name]>;
export type Operations<Names extends Operation> = {
  [Name in Names]: (args: ArgumentsOf<Name>) => Promise<ResultOf<Name>>;
};
export type Exit = z.output<typeof exit>;
export type Folder = NonNullable<ResultOf<'folder'>>;

/** What a shell exits with for a command that it cannot find. */
export const NOT_FOUND = 127;
