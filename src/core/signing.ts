import { createHash, createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import stringify from 'safe-stable-stringify';
import type { Signature } from './receipt.ts';

/** The DER that turns 32 secret bytes into an Ed25519 private key (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** JSON with sorted keys and no white space. */
export function canonicalJson(value: object): string {
  return stringify(value);
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Any secret text serves as an instance's signing key: its SHA-256 is the Ed25519 seed. */
function privateKeyOf(secret: string): KeyObject {
  const key = Buffer.concat([PKCS8_PREFIX, Buffer.from(sha256(secret), 'hex')]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

export function publicKeyOf(secret: string): string {
  return createPublicKey(privateKeyOf(secret)).export({ format: 'jwk' }).x as string;
}

export function signed<Body extends object>(body: Body, secret: string): Body & { signature: Signature } {
  const value = sign(null, Buffer.from(canonicalJson(body)), privateKeyOf(secret)).toString('base64url');
  return { ...body, signature: { algorithm: 'Ed25519', publicKey: publicKeyOf(secret), value } };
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
