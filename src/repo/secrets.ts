import { SETTING_NAMES, type Settings } from '#core/settings.ts';
import { parseJson } from '#inference/events.ts';
import { fieldsOf, textOf } from '#inference/protocols/loose.ts';
import { withoutLogins } from './remote.ts';

/** A shorter value, such as the `ollama` that stands in for a key, turns up in honest text. */
const SHORTEST = 8;

/** The configured secrets, to keep out of patches, prompts and logs. */
export class Secrets {
  readonly #values: string[];

  constructor(settings: Settings, others: string[] = []) {
    const configured = SETTING_NAMES.filter((name) => /_(KEY|TOKEN|SECRET|AUTH)$/.test(name))
      .filter((name) => name !== 'MOLTEN_HUB_SESSION_KEY')
      .map((name) => String(settings[name] ?? ''));
    const vendorToken = textOf(fieldsOf(parseJson(settings.AUGMENT_SESSION_AUTH ?? '')).accessToken);
    this.#values = [...configured, vendorToken, ...others].filter((value) => value.length >= SHORTEST);
  }

  areIn(text: string): boolean {
    return this.#values.some((value) => text.includes(value));
  }

  hide(text: string): string {
    return this.#values.reduce((rest, value) => rest.replaceAll(value, '[secret]'), withoutLogins(text));
  }
}
