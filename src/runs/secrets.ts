import { fieldsOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { Activity } from '#core/protocol/activity.ts';
import type { SettingName, Settings } from '#core/settings/settings.ts';

/** A shorter value, such as the `ollama` that stands in for a key, turns up in honest text. */
const SHORTEST = 8;

/** Where the longest end of `text` that begins `secret` starts. */
function startOfUnfinished(text: string, secret: string): number {
  let start = Math.max(0, text.length - secret.length);
  while (!secret.startsWith(text.slice(start))) start++;
  return start;
}

/** The value after a name such as API_KEY=, --token or Bearer, or an address's password. */
const NAMED_SECRET =
  /(?:(?:key|token|secret|password|auth)[\w-]{0,40}["']?[=: ] ?["']?(?:bearer )?|bearer |:\/\/[^\s/:@]+:)([^\s"'@;|&]+)/gi;

/** What of a shell command must not be shown. Bash quotes a line that has a mistake, and a part whose program is killed. */
export function secretsIn(command: string): string[] {
  const values = Array.from(command.matchAll(NAMED_SECRET), ([, value]) => value as string);
  return [command, ...command.split('\n').map((line) => `\`${line}'`), ...values];
}

/** The configured secrets, to keep out of patches, prompts and logs. */
export class Secrets {
  readonly #settings: Settings;
  readonly #values: string[];
  readonly #scrub: (text: string) => string;

  /** `scrub` takes out what is known by its form, such as the login in an address. */
  constructor(
    settings: Settings,
    others: (string | null | undefined)[] = [],
    scrub = (text: string): string => text,
  ) {
    const configured = (Object.keys(settings) as SettingName[])
      .filter((name) => /_(KEY|TOKEN|SECRET|AUTH)$/.test(name))
      .filter((name) => name !== 'MOLTEN_HUB_SESSION_KEY')
      .map((name) => String(settings[name] ?? ''));
    const vendorToken = textOf(fieldsOf(parseJson(settings.AUGMENT_SESSION_AUTH ?? '')).accessToken);
    const all = [...configured, vendorToken, ...others].flatMap((value) => value ?? []);
    this.#settings = settings;
    this.#values = [...new Set(all)].filter((value) => value.length >= SHORTEST);
    this.#scrub = scrub;
  }

  with(...others: (string | undefined)[]): Secrets {
    return new Secrets(this.#settings, [...this.#values, ...others], this.#scrub);
  }

  areIn(text: string): boolean {
    return this.#values.some((value) => text.includes(value));
  }

  hide(text: string): string {
    return this.#values.reduce((rest, value) => rest.replaceAll(value, '[secret]'), this.#scrub(text));
  }

  /** Hides them in an agent's activity. Its prose comes in pieces, so an end that may begin a secret waits for the next. */
  screen(emit: (activity: Activity) => void): { add: (activity: Activity) => void; flush: () => void } {
    let held: { type: 'text' | 'thinking'; text: string } | null = null;
    const flush = (): void => {
      if (held?.text) emit(held);
      held = null;
    };
    const add = (activity: Activity): void => {
      if (activity.type !== held?.type) flush();
      if (activity.type === 'tool_call') return emit({ ...activity, input: this.hide(activity.input) });
      const text = this.hide((held?.text ?? '') + activity.text);
      if (activity.type === 'tool_result') return emit({ ...activity, text });
      const safe = Math.min(text.length, ...this.#values.map((value) => startOfUnfinished(text, value)));
      if (safe > 0) emit({ type: activity.type, text: text.slice(0, safe) });
      held = { type: activity.type, text: text.slice(safe) };
    };
    return { add, flush };
  }
}
