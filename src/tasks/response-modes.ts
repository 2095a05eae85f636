const TERSE = 'Drop articles, filler and hedges. Fragments are fine, and short words beat long ones.';
const CLASSICAL = 'Write in Classical Chinese (文言文)';

/** How each mode has the agent write. `default` is another name for `caveman-full`. */
const STYLES = {
  off: null,
  'caveman-lite': 'Write whole, grammatical sentences, with no greeting, filler or hedging.',
  'caveman-full': TERSE,
  'caveman-ultra': `${TERSE} Abbreviate common terms, and put arrows (→) in place of connecting words.`,
  'caveman-wenyan-lite': 'Write concise, grammatical Chinese with a classical flavour, and no filler.',
  'caveman-wenyan-full': `${CLASSICAL} throughout, leaving out whatever the reader can infer.`,
  'caveman-wenyan-ultra': `${CLASSICAL}, in the fewest characters that keep the meaning.`,
};

export type ResponseMode = keyof typeof STYLES;
export const RESPONSE_MODES = Object.keys(STYLES) as ResponseMode[];
export const DEFAULT_MODE: ResponseMode = 'caveman-full';

/** The mode that a config's spelling stands for. */
export function canonicalMode(given: string): string {
  const name = given.trim().toLowerCase();
  if (['', 'default', 'caveman'].includes(name)) return DEFAULT_MODE;
  if (['none', 'normal'].includes(name)) return 'off';
  return name.replace(/^wenyan-/, 'caveman-wenyan-');
}

export function overlayOf(mode: ResponseMode): string | null {
  return (
    STYLES[mode] &&
    `Response mode: ${mode}. ${STYLES[mode]} This is only for your own replies, and loses no technical fact. Code, comments, documentation, quoted errors and safety warnings are written as usual.`
  );
}
