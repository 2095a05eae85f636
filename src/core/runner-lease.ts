/** The local host's reply to `POST /runners`. `DELETE /runners/:id` ends the runner. */
export interface RunnerLease {
  id: string;
  url: string;
  secret: string;
  proxyUrl: string;
}
