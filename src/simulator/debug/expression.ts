// The language of breakpoint conditions and of reads in the console. It reads values, and can do nothing else.
import jsep from 'jsep';
import { deepEqual, describeValue, isArray, isObject, own, type Json } from '../../blueprint/json.ts';
import { messageOf } from '../../engine/evaluate.ts';
import { Omitted, type Kept } from '../../engine/retention.ts';

/** What names mean. Both give undefined for a name that does not exist, and null for one that holds nothing. */
export interface Scope {
  /** One of the block's own pins, or else a variable. */
  named(name: string): Kept | undefined;
  pin(block: string, pin: string): Kept | undefined;
}

/** Throws an error that can be shown as it is. */
export type Expression = (scope: Scope) => Json;

/** `$["a-b"]` spells a name that has other characters than letters, digits and `_`. */
const ANY_NAME = '$';

jsep.addBinaryOp('or', 1);
jsep.addBinaryOp('and', 2);
jsep.addUnaryOp('not');
jsep.addLiteral('empty', null);

const ordering =
  (holds: (a: number | string, b: number | string) => boolean) =>
  (a: Json, b: Json): boolean => {
    // So that `index > 5` can be asked before there is an index.
    if (a === null || b === null) return false;
    if (typeof a === 'number' && typeof b === 'number') return holds(a, b);
    if (typeof a === 'string' && typeof b === 'string') return holds(a, b);
    throw new Error(`There is no order between ${describeValue(a)} and ${describeValue(b)}.`);
  };

const arithmetic =
  (calculate: (a: number, b: number) => number) =>
  (a: Json, b: Json): Json => {
    if (a === null || b === null) return null;
    const result = calculate(asNumber(a), asNumber(b));
    if (!Number.isFinite(result)) throw new Error('The result is no finite number.');
    return result;
  };

const OPERATORS: Readonly<Record<string, (a: Json, b: Json) => Json>> = {
  '==': deepEqual,
  '===': deepEqual,
  '!=': (a, b) => !deepEqual(a, b),
  '!==': (a, b) => !deepEqual(a, b),
  '<': ordering((a, b) => a < b),
  '<=': ordering((a, b) => a <= b),
  '>': ordering((a, b) => a > b),
  '>=': ordering((a, b) => a >= b),
  '+': arithmetic((a, b) => a + b),
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '%': arithmetic((a, b) => a % b),
};

/** Throws when the text is no expression. */
export function parseExpression(text: string): Expression {
  let tree: jsep.Expression;
  try {
    tree = jsep(text);
  } catch (error) {
    const hint = messageOf(error).includes('"="') ? ' Compare with ==.' : '';
    throw new Error(`${messageOf(error)}.${hint}`, { cause: error });
  }
  return compile(tree);
}

/** Empty counts as false. Nothing else is converted. */
export function asCondition(value: Json): boolean {
  if (value === null || typeof value === 'boolean') return value === true;
  throw new Error(`Expected true or false, and got ${describeValue(value)}.`);
}

function asNumber(value: Json): number {
  if (typeof value === 'number') return value;
  throw new Error(`Expected a number, and got ${describeValue(value)}.`);
}

function compile(expression: jsep.Expression): Expression {
  const tree = expression as jsep.CoreExpression;
  switch (tree.type) {
    case 'Literal':
      return () => tree.value as Json;
    case 'Identifier':
    case 'MemberExpression':
      return compilePath(tree);
    case 'ArrayExpression': {
      const items = tree.elements.map((item) => item && compile(item));
      return (scope) => items.map((item) => item && item(scope));
    }
    case 'UnaryExpression':
      return compileUnary(tree.operator, compile(tree.argument));
    case 'BinaryExpression':
      return compileBinary(tree.operator, compile(tree.left), compile(tree.right));
    case 'CallExpression':
      throw new Error('An expression cannot call a function.');
    default:
      throw new Error('Write one expression, such as total > 10 and item.name == "Ada".');
  }
}

function compileUnary(operator: string, operand: Expression): Expression {
  if (operator === 'not' || operator === '!') return (scope) => !asCondition(operand(scope));
  if (operator === '-') return (scope) => OPERATORS['-']!(0, operand(scope));
  throw new Error(`There is no operator ${operator} before a value.`);
}

function compileBinary(operator: string, left: Expression, right: Expression): Expression {
  if (operator === 'and' || operator === '&&')
    return (scope) => asCondition(left(scope)) && asCondition(right(scope));
  if (operator === 'or' || operator === '||')
    return (scope) => asCondition(left(scope)) || asCondition(right(scope));
  const apply = own(OPERATORS, operator);
  if (!apply) throw new Error(`There is no operator ${operator}.`);
  return (scope) => apply(left(scope), right(scope));
}

function compilePath(path: jsep.Expression): Expression {
  const keys: Expression[] = [];
  let root = path as jsep.CoreExpression;
  for (; root.type === 'MemberExpression'; root = root.object as jsep.CoreExpression) {
    const { computed, property } = root;
    keys.unshift(computed ? compile(property) : () => (property as jsep.Identifier).name);
  }
  const keysIn = (scope: Scope): string[] => keys.map((key) => String(key(scope)));
  if (root.type !== 'Identifier') {
    const whole = compile(root);
    return (scope) => keysIn(scope).reduce(fieldOf, whole(scope));
  }
  const start = root.name === ANY_NAME ? [] : [root.name];
  return (scope) => lookUp(scope, [...start, ...keysIn(scope)]);
}

function lookUp(scope: Scope, [name = ANY_NAME, ...keys]: readonly string[]): Json {
  const pin = keys[0] === undefined ? undefined : scope.pin(name, keys[0]);
  const value = pin === undefined ? scope.named(name) : pin;
  if (value === undefined) {
    const asPin = keys[0] === undefined ? '' : `, and no block with the pin "${name}.${keys[0]}"`;
    throw new Error(`There is no pin or variable "${name}" here${asPin}.`);
  }
  if (value instanceof Omitted) throw new Error(`The trace had no room for the value of "${name}".`);
  return keys.slice(pin === undefined ? 0 : 1).reduce(fieldOf, value);
}

function fieldOf(value: Json, key: string): Json {
  if (isObject(value)) return own(value, key) ?? null;
  if (key === 'length' && (isArray(value) || typeof value === 'string')) return value.length;
  return isArray(value) ? (value[Number(key)] ?? null) : null;
}
