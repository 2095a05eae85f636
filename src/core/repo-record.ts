/** What a repository task adds to the receipt's envelope. */
export interface RepoDetails {
  kind: 'repo';
}
