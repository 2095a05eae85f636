import * as z from 'zod';

const optionalText = z.string().optional();

const contenderSchema = z.object({
  label: z.string(),
  model: z.string().nullable(),
  name: optionalText,
  effort: optionalText,
  editFormat: optionalText,
  promptDigest: optionalText,
  commandDigest: optionalText,
});

/** What a report says of how its runs were set up and judged. Reports from any version of Molt fit it. */
export const settingsSchema = z.object({
  seed: z.int().optional(),
  repeat: z.int().optional(),
  conversation: optionalText,
  start: z.string().nullish(),
  editFormat: optionalText,
  rules: z.array(z.int()).default([1]),
  contenders: z.array(contenderSchema),
});
type Settings = z.infer<typeof settingsSchema>;

/** One setting that two suites do not share. */
export interface SettingDifference {
  setting: string;
  before: string;
  after: string;
}

type Values = Record<string, string | number | undefined>;

const SHOWN_DIGITS = 6;

function valuesOf({ seed, repeat, conversation, start, rules }: Settings): Values {
  return {
    'version of the verdict rules': rules.join(' and ') || undefined,
    seed,
    repeats: repeat,
    conversation,
    start: start === null ? 'build' : start,
  };
}

function contenderValues(suite: Settings, column: number): Values {
  const { name, model, effort, editFormat, promptDigest, commandDigest } = suite.contenders[column] ?? {};
  const builtInPi = name === 'pi' && !commandDigest;
  return {
    agent: name,
    model: model ?? 'none',
    effort: effort ?? 'default',
    'edit format': builtInPi ? (editFormat ?? suite.editFormat) : undefined,
    prompt: promptDigest?.slice(0, SHOWN_DIGITS) ?? 'none',
    command: commandDigest?.slice(0, SHOWN_DIGITS) ?? 'none',
  };
}

/** A value that either side lacks does not apply to it, and is no difference. */
function between(earlier: Values, later: Values, suffix = ''): SettingDifference[] {
  return Object.entries(later).flatMap(([name, after]) => {
    const before = earlier[name];
    if (before === undefined || after === undefined || before === after) return [];
    return [{ setting: name + suffix, before: String(before), after: String(after) }];
  });
}

/** What differs between two suites, and between each two contenders that a comparison pairs. */
export function differencesOf(
  earlier: Settings,
  later: Settings,
  columns: [earlier: number, later: number][],
): SettingDifference[] {
  return [
    ...between(valuesOf(earlier), valuesOf(later)),
    ...columns.flatMap(([before, after]) =>
      between(
        contenderValues(earlier, before),
        contenderValues(later, after),
        later.contenders.length > 1 ? ` of ${later.contenders[after]?.label}` : '',
      ),
    ),
  ];
}
