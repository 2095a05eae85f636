import type { Connection } from '#client/http.ts';
import type { Client } from '#client/index.ts';
import type { Size, Task } from '../support/tasks.ts';
import type { Browser } from './browser.ts';

/** What one sample works with. Its tasks are new to the server, and the scripted model can repair them. */
export interface Sample {
  server: Connection;
  seed: number;
  size: Size;
  /** How many of the feature's `of` there are at this size. */
  count: number;
  newTask(size?: Size): Task;
  http<Reply>(method: string, path: string, body?: unknown): Promise<Reply>;
}

export interface Interfaces {
  http: Sample['http'];
  /** Prepares a command in a new folder with these files. It uses the running server, if it needs one. */
  cli<Reply>(args: string[], files?: Record<string, string | object>): () => Promise<Reply>;
  client: Client;
  mcp<Reply>(tool: 'find' | 'execute', input: Record<string, unknown>): Promise<Reply>;
  browser: Browser;
}

/** Prepares a sample, and gives the work to time, which checks its own result. */
export type Way<Interface> = (use: Interface, sample: Sample) => Work | Promise<Work>;
type Work = () => Promise<unknown>;

export type Feature = {
  name: string;
  /** Without it, the feature has one size. */
  sizes?: Record<Size, number> & { of: string };
  /** It runs an agent, which on a server at --url could cost money. */
  usesAgent?: true;
} & { [Name in keyof Interfaces]?: Way<Interfaces[Name]> };
