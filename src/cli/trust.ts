import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readBytes } from '#core/body.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { publicKeyOf } from '#core/receipt/signing.ts';
import type { TrustedKey } from '#subjects/function/proof/index.ts';
import type { DataFolder } from '#local/data/folder.ts';
import { dataFolderOf, dataPathOf, type DataOption, type Environment } from './environment.ts';

export const MOST_RECEIPT_BYTES = 100_000_000;
const KEY_PATH = '/.well-known/molt-key.json';
const KEY = /^[\w-]{43}$/;
const FETCH_MS = 30_000;

/** The data folder, unless no server has ever used it. Verifying creates nothing. */
export function usedDataFolder(options: DataOption, environment: Environment): DataFolder | null {
  return existsSync(join(dataPathOf(options, environment), 'secrets.json'))
    ? dataFolderOf(options, environment)
    : null;
}

/** Follows no redirect, or one site could lend its name to another's receipt. */
async function download(url: URL, token?: string): Promise<string> {
  const response = await fetch(url, {
    headers: { accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    redirect: 'manual',
    signal: AbortSignal.timeout(FETCH_MS),
  });
  const { status, headers } = response;
  if (status === 401)
    throw new Error('it is private. Ask its owner to share it, or set MOLT_URL and MOLT_TOKEN');
  if (headers.has('location')) throw new Error(`it has moved to ${headers.get('location')}`);
  if (status !== 200) throw new Error(`the server answered ${status}`);
  return new TextDecoder('utf-8', { fatal: true }).decode(await readBytes(response, MOST_RECEIPT_BYTES));
}

/** Takes a permalink or its JSON. A token goes only to the server that it belongs to. */
export async function fetchReceipt(
  given: URL,
  { MOLT_URL, MOLT_TOKEN }: Environment,
  data: DataFolder | null,
): Promise<string> {
  const url = new URL(given);
  url.pathname = url.pathname.replace(
    /\/(?:receipts|results|runs)\/([\da-z]+)(?:\.html|\/)?$/i,
    '/receipts/$1.json',
  );
  const card = data?.card();
  const isAt = (base: string | undefined): boolean =>
    URL.parse(base ?? '')?.origin.replace('//localhost:', '//127.0.0.1:') ===
    url.origin.replace('//localhost:', '//127.0.0.1:');
  try {
    return await download(url, isAt(MOLT_URL) ? MOLT_TOKEN : isAt(card?.url) ? card?.token : undefined);
  } catch (error) {
    throw new Refusal(
      `Cannot read ${url}: ${messageOf((error as Error).cause ?? error).replace(/\.?$/, '.')}`,
    );
  }
}

/** A site that publishes no key, or does not answer, adds none. */
async function publishedKey(base: string | URL, origin: string): Promise<TrustedKey[]> {
  try {
    const { publicKey } = JSON.parse(await download(new URL(KEY_PATH, base))) as { publicKey: string };
    return [{ publicKey, origin }];
  } catch {
    return [];
  }
}

/** The given key, this instance's and the URL's. This instance's needs no server when it is a local one. */
export async function trustedKeys(
  { key, url }: { key?: string; url: URL | null },
  { MOLT_URL, MOLT_SIGNING_KEY }: Environment,
  data: DataFolder | null,
): Promise<TrustedKey[]> {
  if (key !== undefined && !KEY.test(key))
    throw new Refusal(`--key takes the 43 characters of "publicKey" in the signer's ${KEY_PATH}.`);
  const own = "this instance's key";
  const card = data?.card();
  const published = await Promise.all([
    MOLT_URL ? publishedKey(MOLT_URL, `the key of ${MOLT_URL}`) : [],
    // A running server may have been given a key that this command was not.
    card ? publishedKey(card.url, own) : [],
    url ? publishedKey(url, `the key that ${url.origin} publishes`) : [],
  ]);
  return [
    ...(key ? [{ publicKey: key, origin: 'the key given with --key' }] : []),
    ...[MOLT_SIGNING_KEY, data?.secrets().MOLT_SIGNING_KEY].flatMap((secret) =>
      secret ? [{ publicKey: publicKeyOf(secret), origin: own }] : [],
    ),
    ...published.flat(),
  ];
}
