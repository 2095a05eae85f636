import { createHash, createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import stringify from 'safe-stable-stringify';
import type { Signature } from './envelope.ts';

/** The DER that turns 32 secret bytes into an Ed25519 private key (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** JSON with sorted keys and no white space. */
export function canonicalJson(value: object): string {
  return stringify(value);
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** An instance has one secret, so its keys are derived once. */
let derived: { secret: string; privateKey: KeyObject; publicKey: string } | undefined;

/** Any secret text serves as an instance's signing key: its SHA-256 is the Ed25519 seed. */
function keysOf(secret: string): NonNullable<typeof derived> {
  if (derived?.secret === secret) return derived;
  const key = Buffer.concat([PKCS8_PREFIX, Buffer.from(sha256(secret), 'hex')]);
  const privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey(privateKey).export({ format: 'jwk' }).x as string;
  return (derived = { secret, privateKey, publicKey });
}

export function publicKeyOf(secret: string): string {
  return keysOf(secret).publicKey;
}

export function signed<Body extends object>(body: Body, secret: string): Body & { signature: Signature } {
  const { privateKey, publicKey } = keysOf(secret);
  const value = sign(null, Buffer.from(canonicalJson(body)), privateKey).toString('base64url');
  return { ...body, signature: { algorithm: 'Ed25519', publicKey, value } };
}

/** Whether the key that a document names did sign it. Whether to trust that key is another question. */
export function signatureHolds({ signature, ...body }: { signature: Signature }): boolean {
  try {
    const key = createPublicKey({
      format: 'jwk',
      key: { kty: 'OKP', crv: 'Ed25519', x: signature.publicKey },
    });
    const bytes = Buffer.from(signature.value, 'base64url');
    // Decoding forgives stray characters and spare bits, and a changed value must never pass.
    return (
      bytes.toString('base64url') === signature.value &&
      verify(null, Buffer.from(canonicalJson(body)), key, bytes)
    );
  } catch {
    return false;
  }
}
