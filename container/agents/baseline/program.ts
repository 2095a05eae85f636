import type { Value } from '#core/value/value.ts';
import type { Edit } from '#faults/mutate/edit.ts';
import { Scopes } from '#faults/mutate/scope.ts';
import { fills, isName, isTarget, type Site } from '#faults/mutate/sites.ts';
import { fits, Shapes, type Shape } from './shapes.ts';

/** What the agent knows of its task, besides the source. */
export interface Clues {
  exportName: string;
  prompt: string;
  /** The arguments of a failing fixture. */
  args: readonly Value[];
}

/** The edits that would undo one common kind of bug at a site. */
export type Repair = (site: Site, program: Program) => Edit[];

const MOST_CONSTANTS = 12;
const VALUE = /^(Identifier|TemplateLiteral|(Binary|Logical|Unary|Conditional|Member|Call|Array)Expression)$/;

const firstFew = <Item>(items: Item[]): Item[] => [...new Set(items)].slice(0, MOST_CONSTANTS);

/** A source, with the ingredients that repairs are made of. */
export class Program {
  readonly scopes: Scopes;
  readonly shapes: Shapes;
  /** The constants that the code and the prompt mention. A right one is usually among them. */
  readonly numbers: number[];
  readonly strings: string[];

  constructor(sites: Site[], { exportName, prompt, args }: Clues) {
    this.scopes = new Scopes(sites);
    this.shapes = new Shapes(this.scopes, exportName, args);
    const nodes = sites.map(({ node }) => node);
    this.numbers = firstFew([
      ...[0, 1, 2, -1, 10],
      ...nodes.flatMap((node) => (node.type === 'NumericLiteral' ? [node.value] : [])),
      ...(prompt.match(/\b\d+(\.\d+)?\b/g) ?? []).map(Number),
    ]);
    this.strings = firstFew([
      ...['', ' '],
      ...nodes.flatMap((node) => (node.type === 'StringLiteral' ? [node.value] : [])),
      ...[...prompt.matchAll(/(?<!\w)(["'`])(.{1,30}?)\1/g)].map((match) => match[2] as string),
    ]);
  }

  /** Whether the site computes a value that is then used, and could have the wanted shape. */
  isValue(site: Site, wanted: Shape = 'unknown'): boolean {
    if (!VALUE.test(site.node.type) || isName(site) || isTarget(site) || fills(site, 'callee')) return false;
    if (site.parent?.node.type === 'ExpressionStatement') return false;
    const shape = this.shapes.of(site);
    return shape !== 'other' && fits(shape, wanted);
  }

  /** Names of the variables that can be read at a position, and could have the wanted shape. */
  variables(site: Site, wanted: Shape = 'unknown', position = site.start): string[] {
    return this.scopes
      .nearby(site, 'values', position)
      .filter((variable) => fits(this.shapes.ofVariable(variable), wanted))
      .map(({ name }) => name);
  }
}
