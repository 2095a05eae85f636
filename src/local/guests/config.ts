import { LIMITS } from '#core/limits.ts';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';

/** workerd's own format, since only it can set a loader's memory limit. `embed` is relative to the file. */
export function guestConfig(): string {
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "guest", worker = (
      modules = [(name = "guest.js", esModule = embed "guest.js")],
      compatibilityDate = "${COMPATIBILITY_DATE}",
      globalOutbound = "nowhere",
      bindings = [
        (name = "LOADER", workerLoader = (limits = (memoryMb = ${LIMITS.guestMemoryMb}))),
        (name = "HOST", service = "host"),
      ],
    )),
    (name = "host", external = (http = ())),
    (name = "nowhere", network = (allow = [])),
  ],
  sockets = [(name = "http", http = (), service = "guest")],
);
`;
}

/** The process that holds the guests' SQL stores. */
export function sqlConfig(): string {
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "sql", worker = (
      modules = [(name = "sql.js", esModule = embed "sql.js")],
      compatibilityDate = "${COMPATIBILITY_DATE}",
      globalOutbound = "nowhere",
      durableObjectNamespaces = [(className = "GuestSql", uniqueKey = "stores", enableSql = true)],
      durableObjectStorage = (localDisk = "disk"),
      bindings = [(name = "GUEST_SQL", durableObjectNamespace = "GuestSql")],
    )),
    (name = "disk", disk = (writable = true)),
    (name = "nowhere", network = (allow = [])),
  ],
  sockets = [(name = "http", http = (), service = "sql")],
);
`;
}
