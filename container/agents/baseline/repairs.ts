import type { FaultKind } from '#core/scenario/faults.ts';
import { MUTATIONS } from '#faults/mutate/index.ts';
import { excessBranching, excessCharacter, excessItem, excessOperation } from './excess.ts';
import {
  missingArgument,
  missingCall,
  missingCase,
  missingCheck,
  missingOffset,
  missingTerm,
} from './missing-expressions.ts';
import { misplacedStatement, missingExit, missingGuard, missingUpdate } from './missing-statements.ts';
import type { Repair } from './program.ts';
import {
  wrongConstant,
  wrongGrouping,
  wrongKeyword,
  wrongOperand,
  wrongOperator,
  wrongOrder,
} from './wrong.ts';

const undoing =
  (kind: FaultKind): Repair =>
  (site, { scopes }) =>
    MUTATIONS[kind](site, scopes);

// Each list runs from the edits that are least likely to pass the fixtures by luck to those that
// are most likely to, and the search prefers them in that order.

/** One token is wrong, or one part is too many. There are few of these, so they are also tried in pairs. */
export const SLIPS: Repair[] = [
  undoing('boundary'),
  undoing('off-by-one'),
  undoing('comparison'),
  undoing('arithmetic'),
  undoing('logic'),
  undoing('negated-condition'),
  undoing('swapped-method'),
  undoing('swapped-variable'),
  excessOperation,
  undoing('dropped-statement'),
  undoing('constant'),
  wrongOperator,
];

export const SMALL_REPAIRS: Repair[] = [
  missingOffset,
  missingArgument,
  wrongOrder,
  wrongKeyword,
  excessItem,
  excessBranching,
  wrongConstant,
  wrongGrouping,
  misplacedStatement,
  excessCharacter,
];

/** These write new code, so there are many of them at each site. */
export const TEMPLATES: Repair[] = [
  missingCall,
  wrongOperand,
  missingExit,
  missingUpdate,
  missingCase,
  missingCheck,
  missingTerm,
  missingGuard,
];
