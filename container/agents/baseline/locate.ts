import type { Report } from '#core/value/outcome.ts';
import { insert, type Edit } from '#faults/mutate/edit.ts';
import type { Site } from '#faults/mutate/sites.ts';
import { isInList } from '#faults/mutate/statements.ts';

// Reports carry no coverage. But a statement that is made to throw fails every fixture that
// reaches it, and that shows which fixtures do.

const MOST_PROBES = 400;
/** For code that no probe covers, such as the constants at the top of a module. */
const UNPROBED = 0.5;

export interface Probe extends Edit {
  site: Site;
}

/** Statements that always run together share the probe of the first. */
export function probesOf(sites: readonly Site[]): Probe[] {
  return sites
    .filter((site) => {
      const { node, parent, index } = site;
      if (!parent?.parent || !/(Statement|^VariableDeclaration)$/.test(node.type)) return false;
      if (!isInList(site)) return node.type !== 'BlockStatement' && node.type !== 'VariableDeclaration';
      return !/^(Expression|VariableDecl)/.test(parent.children[index - 1]?.node.type ?? '');
    })
    .slice(0, MOST_PROBES)
    .map((site) => ({
      site,
      line: site.line,
      description: 'a probe was added',
      splices: isInList(site)
        ? [insert(site.start, ';throw 0;')]
        : [insert(site.start, '{throw 0;'), insert(site.end, '}')],
    }));
}

/** 0 for code that the first failing fixture never reaches, and 1 for code that only failing ones do. */
function suspicionOf(probed: Report, faulted: Report): number {
  const [before, after] = [faulted, probed].map(({ failures }) => JSON.stringify(failures[0]));
  if (before === after) return 0;
  return probed.failed.length > faulted.failed.length ? UNPROBED : 1;
}

/** Groups the sites, from the most suspicious to the least. */
export function rankSites(sites: readonly Site[], probed: Map<Site, Report>, faulted: Report): Site[][] {
  const suspicion = new Map<Site, number>();
  for (const site of sites) {
    const { parent, index } = site;
    const report = probed.get(site);
    const sharesWith = (isInList(site) && parent?.children[index - 1]) || parent;
    suspicion.set(
      site,
      report ? suspicionOf(report, faulted) : ((sharesWith && suspicion.get(sharesWith)) ?? UNPROBED),
    );
  }
  return [1, UNPROBED, 0].map((level) => sites.filter((site) => suspicion.get(site) === level));
}
