const WEB_PORTS = ['80', '443'];

/** Whether a runner that was given `hosts` (see RunnerRequest) may reach an address. */
export function isAllowed(hosts: readonly string[], { protocol, hostname, port }: URL): boolean {
  const reached = port || (protocol === 'https:' ? '443' : '80');
  return hosts.some((host) => {
    const [, name = '', only] = /^(.*?)(?::(\d+))?$/.exec(host.toLowerCase()) ?? [];
    const named = name.startsWith('*.') ? hostname.endsWith(name.slice(1)) : hostname === name;
    return named && (only ? [only] : WEB_PORTS).includes(reached);
  });
}

export const HOST_REFUSAL =
  "Molt's sandbox may not reach this address. An admin can add it to MOLT_SANDBOX_HOSTS.\n";
