// Fails if an export of an older version of the package is gone or has changed.
// The arguments are the folders of the two versions, each with its declarations in dist/.

import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';

const { ModifierFlags, ObjectFlags, SignatureKind, SymbolFlags, TypeFlags } = ts;

/** The file of declarations, or the other file, for each name that can be imported. */
function entries(folder) {
  const { exports } = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'));
  const file = (target) => resolve(folder, (target.default ?? target).replace(/\.js$/, '.d.ts'));
  return new Map(Object.entries(exports).map(([name, target]) => [name, file(target)]));
}

const [before, after] = process.argv.slice(2).map(entries);
const program = ts.createProgram(
  [...before.values(), ...after.values()].filter((file) => file.endsWith('.d.ts')),
  {
    strict: true,
    skipDefaultLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    types: [],
  },
);
const checker = program.getTypeChecker();

const text = (type) => checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
const typeOf = (symbol) => checker.getTypeOfSymbol(symbol);
const isOptional = (symbol) => Boolean(symbol.flags & SymbolFlags.Optional);
const isBuiltIn = (type) =>
  type.symbol?.declarations?.some((one) => program.isSourceFileDefaultLibrary(one.getSourceFile()));
const modifiers = (node) => (node ? ts.getCombinedModifierFlags(node) : 0);
const has = (symbol, flag) => Boolean(modifiers(symbol.valueDeclaration) & flag);
const isReadonly = (symbol) =>
  has(symbol, ModifierFlags.Readonly) ||
  (symbol.flags & SymbolFlags.Accessor) === SymbolFlags.GetAccessor;
const isPrivate = (symbol) => has(symbol, ModifierFlags.Private) || symbol.name.startsWith('#');

/** Without the number that the compiler gives to each use of a symbol as a key. */
const membersOf = (type) =>
  new Map(
    checker
      .getPropertiesOfType(type)
      .filter((member) => !isPrivate(member))
      .map((member) => [member.name.replace(/@\d+$/, ''), member]),
  );

const at = (place, problems) => problems.map((problem) => `${place}${problem}`);
const unless = (isFine, problem) => (isFine ? [] : [`: ${problem}`]);

/** The problems of the candidate that has the fewest. */
const fewest = (candidates) => candidates.reduce((a, b) => (b.length < a.length ? b : a));

const known = new Map();

/**
 * The ways in which `now` breaks a program that was written for `old`. `isInput` says that the
 * program makes such values, and does not only receive them.
 */
function compare(old, now, isInput) {
  const key = `${old.id} ${now.id} ${isInput}`;
  if (old === now) return [];
  if (!known.has(key)) {
    // Types refer to themselves, so a pair counts as sound while it is being compared.
    known.set(key, []);
    known.set(key, compareTypes(old, now, isInput));
  }
  return known.get(key);
}

function compareTypes(old, now, isInput) {
  if (old.isUnion() || now.isUnion()) return compareUnions(old, now, isInput);
  const changed = [`: was ${text(old)}, and is ${text(now)}`];
  const structured = TypeFlags.Object | TypeFlags.Intersection;
  if (!(old.flags & structured && now.flags & structured)) {
    return text(old) === text(now) ? [] : changed;
  }
  const isInstance = (type) => type.objectFlags & ObjectFlags.Reference && type.target !== type;
  const isForeign = (type) => (isBuiltIn(type) && !type.aliasSymbol) || checker.isTupleType(type);
  if (isInstance(old) && isInstance(now)) {
    if ((isForeign(old) || isForeign(now)) && old.target !== now.target) return changed;
    const [was, is] = [old, now].map((type) => checker.getTypeArguments(type));
    const pairs = (old.target.typeParameters ?? []).map((_, index) => [was[index], is[index]]);
    return [[old.target, now.target], ...pairs].flatMap(([a, b]) =>
      b ? compare(a, b, isInput) : changed,
    );
  }
  if (isForeign(old) && old.objectFlags & ObjectFlags.ClassOrInterface) return changed;
  // A program does not make the instances of a class member by member.
  return compareObjects(old, now, isInput && !old.isClass());
}

/** An input may accept more. An output may gain only names and numbers, such as error codes. */
function compareUnions(old, now, isInput) {
  const [was, is] = [old, now].map((type) => (type.isUnion() ? type.types : [type]));
  const alike = (one) => is.filter((other) => other.flags & one.flags & TypeFlags.Object);
  const fits = (one, other) => compare(one, other, isInput).length === 0;
  const lost = was.filter((one) => !is.some((other) => fits(one, other)));
  const gained = is.filter((other) => !was.some((one) => fits(one, other)));
  const mayGain = (type) => isInput || (type.isLiteral() && was.some((one) => one.isLiteral()));
  const why = (one) =>
    alike(one).length > 0
      ? fewest(alike(one).map((other) => compare(one, other, isInput)))
      : [`: can no longer be ${text(one)}`];
  if (lost.length > 0) return lost.flatMap(why);
  return gained.flatMap((type) => unless(mayGain(type), `can now be ${text(type)}`));
}

function compareObjects(old, now, isInput) {
  const [was, is] = [old, now].map(membersOf);
  const problems = compareTypeParameters(old.localTypeParameters, now.localTypeParameters);
  for (const [name, member] of was) {
    problems.push(...at(`.${name}`, compareMembers(member, is.get(name), isInput)));
  }
  for (const [name, member] of is) {
    const isNeeded = isInput && !was.has(name) && !isOptional(member);
    problems.push(...unless(!isNeeded, `now needs ${name}`));
  }
  for (const kind of [SignatureKind.Call, SignatureKind.Construct]) {
    const [olds, nows] = [old, now].map((type) =>
      checker
        .getSignaturesOfType(type, kind)
        .filter(({ declaration }) => !(modifiers(declaration) & ModifierFlags.Private)),
    );
    for (const signature of olds) {
      const candidates = nows.map((other) => compareSignatures(signature, other, isInput));
      problems.push(...(nows.length > 0 ? fewest(candidates) : [': can no longer be called']));
    }
  }
  for (const { keyType, type } of checker.getIndexInfosOfType(old)) {
    const other = checker.getIndexInfosOfType(now).find((info) => info.keyType === keyType);
    problems.push(...at('[]', other ? compare(type, other.type, isInput) : [': is gone']));
  }
  return problems;
}

function compareMembers(old, now, isInput) {
  if (!now) return [': is gone'];
  return [
    ...unless(!isInput || isOptional(now) || !isOptional(old), 'is now needed'),
    ...unless(isInput || isReadonly(old) || !isReadonly(now), 'is now read-only'),
    ...unless(
      has(old, ModifierFlags.Protected) || !has(now, ModifierFlags.Protected),
      'is now protected',
    ),
    ...compare(typeOf(old), typeOf(now), isInput),
  ];
}

function compareTypeParameters(was = [], is = []) {
  const bound = (parameter) => parameter.getConstraint() ?? checker.getUnknownType();
  return [
    ...unless(is.length >= was.length, 'has fewer type parameters'),
    ...is.flatMap((now, index) => {
      const old = was[index];
      const hasDefault = now.getDefault() || (old && !old.getDefault());
      return at(`<${text(now)}>`, [
        ...unless(hasDefault, 'has no default'),
        ...(old ? compare(bound(old), bound(now), true) : []),
      ]);
    }),
  ];
}

/** `isInput` is for a callback, whose parameters the program receives. */
function compareSignatures(old, now, isInput) {
  const isRest = ({ valueDeclaration }) => Boolean(valueDeclaration?.dotDotDotToken);
  const isProtected = ({ declaration }) => modifiers(declaration) & ModifierFlags.Protected;
  const parameter = (one, index) => {
    const other = now.parameters[index];
    if (!other || isRest(one) !== isRest(other)) return [`(${one.name}): is gone`];
    return at(`(${one.name})`, compare(typeOf(one), typeOf(other), !isInput));
  };
  return [
    ...unless(isInput || now.minArgumentCount <= old.minArgumentCount, 'needs more arguments'),
    ...unless(isProtected(old) || !isProtected(now), 'is now protected'),
    ...compareTypeParameters(old.typeParameters, now.typeParameters),
    ...old.parameters.flatMap(parameter),
    ...at('()', compare(old.getReturnType(), now.getReturnType(), isInput)),
  ];
}

/** Each export as a value and as a type, since a class is both. */
function exportsOf(file) {
  const found = new Map();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file));
  for (const alias of checker.getExportsOfModule(module)) {
    const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isValue =
      symbol.flags & SymbolFlags.Value &&
      !alias.declarations.some(ts.isTypeOnlyImportOrExportDeclaration);
    if (isValue) found.set(alias.name, typeOf(symbol));
    if (symbol.flags & SymbolFlags.Type) {
      found.set(`type ${alias.name}`, checker.getDeclaredTypeOfSymbol(symbol));
    }
  }
  return found;
}

// A declaration that does not resolve would count as `any`.
const problems = ts
  .getPreEmitDiagnostics(program)
  .map(({ file, messageText }) => `${file?.fileName}: ${messageText.messageText ?? messageText}`);
let count = 0;
for (const [entry, file] of before) {
  if (!existsSync(after.get(entry) ?? '')) problems.push(`${entry}: is gone`);
  else if (file.endsWith('.d.ts')) {
    const [was, is] = [file, after.get(entry)].map(exportsOf);
    for (const [name, type] of was) {
      const now = is.get(name);
      problems.push(...at(`${entry} ${name}`, now ? compare(type, now, false) : [': is gone']));
      count += 1;
    }
  }
}
if (problems.length > 0) {
  console.error([...new Set(problems)].join('\n'));
  process.exit(1);
}
console.log(`${count} released exports are as they were.`);
