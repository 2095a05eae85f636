/** How long a local runner may take to listen, and then to accept its referee, before it counts as frozen. */
export const RUNNER_START_MS = 30_000;

/** The local host's reply to `POST /runners`. `DELETE /runners/:id` ends the runner. */
export interface RunnerLease {
  id: string;
  url: string;
  secret: string;
  proxyUrl: string;
}

/** One of a repository task's runners, and all that it may reach. */
export interface RunnerRequest {
  /** Only the agent reaches the model proxy. */
  role: 'agent' | 'verifier' | 'publisher';
  /** `name` (ports 80 and 443), `name:port` or `*.name`. */
  hosts: string[];
  /** Repositories on the server's own disk. */
  folders: string[];
}

/** What a platform offers repository tasks. */
export interface SandboxSupport {
  /** Why there is no sandbox, and how to get one. Null when there is. */
  problem: string | null;
  /** The hosts from which its package managers install. */
  registries: string[];
}
