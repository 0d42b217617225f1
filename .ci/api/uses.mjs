// Reads the crate's rustdoc JSON, private items included, and prints Rust that uses each public
// item with the types and bounds that it has there, one use a line. Another version of the crate
// compiles those lines only if it still has all of that, whatever it has added.

import { readFileSync } from 'node:fs';

const { index, paths, root } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

/** Traits that rustdoc lists, and that stable Rust cannot name. */
const UNSTABLE = ['Freeze', 'StructuralPartialEq'];

/** rustdoc's enums are objects of one key, or bare strings. */
const variant = (value) => (typeof value === 'string' ? [value] : Object.entries(value)[0]);
const items = (ids) => ids.map((id) => index[id]).filter(Boolean);
const angled = (list) => (list.length > 0 ? `<${list.join(', ')}>` : '');
const isPublic = (item) => item.visibility === 'public';
const isOpen = (item) => JSON.stringify(item.attrs).includes('non_exhaustive');

function dispatch(value, cases) {
  const [kind, data] = variant(value);
  if (!cases[kind]) throw new Error(`There is no rule for ${JSON.stringify(value)}.`);
  return cases[kind](data);
}

/** Each `[path, id]` that a user can write. */
function exportsOf(module, prefix) {
  return items(module.inner.module.items)
    .filter(isPublic)
    .flatMap((item) => {
      const { name, id, is_glob } = item.inner.use ?? item;
      if (is_glob) return exportsOf(index[id], prefix);
      const path = `${prefix}::${name}`;
      return [[path, id], ...(index[id]?.inner.module ? exportsOf(index[id], path) : [])];
    });
}
const exported = exportsOf(index[root], 'tweenswarm');

/** Undefined for what is private. For other crates rustdoc gives the private place of definition. */
function nameOf(id) {
  const [crate, ...rest] = paths[id]?.path ?? ['tweenswarm'];
  if (crate === 'tweenswarm') return exported.find((entry) => entry[1] === id)?.[0];
  const isStd = ['core', 'alloc', 'std'].includes(crate);
  return (isStd ? ['std', rest[0], rest.at(-1)] : [crate, ...rest.slice(-1)]).join('::');
}

const isSealed = (id) =>
  !nameOf(id) ||
  (index[id]?.inner.trait.bounds ?? []).some(
    ({ trait_bound }) => trait_bound && isSealed(trait_bound.trait.id),
  );

/** The generic parameters and bounds in force, and the printing of types under them. */
class Scope {
  lifetimes = [];
  parameters = [];
  /** The parameters again, as arguments. */
  names = [];
  predicates = [];
  /** What to print for `Self`, for `'_` and for parameters that are fixed. */
  fixed = {};

  with(fixed, predicates = []) {
    const { lifetimes, parameters, names } = structuredClone(this);
    return Object.assign(new Scope(), {
      lifetimes,
      parameters,
      names,
      predicates: [...this.predicates, ...predicates],
      fixed: { ...this.fixed, ...fixed },
    });
  }

  declare({ params, where_predicates }) {
    const scope = this.with({});
    const bounded = [];
    for (const { name, kind } of params) {
      if (kind.type?.is_synthetic || name === "'_") continue;
      if (kind.type) bounded.push({ type: { generic: name }, bounds: kind.type.bounds });
      if (name in this.fixed) continue;
      if (kind.lifetime) {
        scope.lifetimes.push(`${name}: ${kind.lifetime.outlives.join(' + ')}`.replace(/: $/, ''));
      } else {
        scope.parameters.push(kind.const ? `const ${name}: ${this.type(kind.const.type)}` : name);
        scope.names.push(name);
      }
    }
    bounded.push(...where_predicates.map((one) => dispatch(one, { bound_predicate: (x) => x })));
    for (const { type, bounds, generic_params } of bounded) {
      const printed = scope.bounds(bounds);
      if (printed)
        scope.predicates.push(`${forAll(generic_params)}${scope.type(type)}: ${printed}`);
    }
    return scope;
  }

  /** The bounds that the crate's own types need of their arguments in `type`. */
  needs(type) {
    const { id, args } = type.resolved_path ?? {};
    const generics = index[id] && variant(index[id].inner)[1].generics;
    const given = args?.angle_bracketed.args ?? [];
    if (!generics || given.length === 0) return [];
    const fixed = given.map((one, at) => [generics.params[at].name, this.argument(one)]);
    return [
      ...new Scope().with(Object.fromEntries(fixed)).declare(generics).predicates,
      ...given.flatMap((one) => (one.type ? this.needs(one.type) : [])),
    ];
  }

  lifetime(name) {
    return this.fixed[name ?? "'_"] ?? name ?? "'_";
  }

  argument(argument) {
    return dispatch(argument, {
      lifetime: (name) => this.lifetime(name),
      type: (type) => this.type(type),
      const: ({ expr }) => expr,
    });
  }

  path({ id, args, path }, more = []) {
    const name = nameOf(id);
    if (!name) throw new Error(`A public item mentions ${path}, which is private.`);
    const constraint = ({ name, binding }) =>
      dispatch(binding, {
        equality: ({ type }) => `${name} = ${this.type(type)}`,
        constraint: (bounds) => `${name}: ${this.bounds(bounds)}`,
      });
    const printed = dispatch(args ?? 'none', {
      none: () => angled(more),
      angle_bracketed: ({ args, constraints }) =>
        angled([...args.map((one) => this.argument(one)), ...constraints.map(constraint), ...more]),
      parenthesized: ({ inputs, output }) => this.callable(inputs, output),
    });
    return name + printed;
  }

  /** Lifetimes that are left out here are its own. */
  callable(inputs, output) {
    const own = this.with({ "'_": undefined });
    const result = output ? ` -> ${own.type(output)}` : '';
    return `(${inputs.map((input) => own.type(input)).join(', ')})${result}`;
  }

  /** Without those of private traits. */
  bounds(bounds) {
    const print = (bound) =>
      dispatch(bound, {
        trait_bound: ({ trait, generic_params, modifier }) =>
          nameOf(trait.id) &&
          `${forAll(generic_params)}${modifier === 'maybe' ? '?' : ''}${this.path(trait)}`,
        outlives: (name) => this.lifetime(name),
        use: (captured) => `use<${captured.map((one) => variant(one)[1]).join(', ')}>`,
      });
    return bounds.map(print).filter(Boolean).join(' + ');
  }

  type(type) {
    return dispatch(type, {
      primitive: (name) => name,
      generic: (name) => this.fixed[name] ?? name,
      resolved_path: (path) => this.path(path),
      tuple: (types) => `(${types.map((one) => `${this.type(one)},`).join(' ')})`,
      slice: (element) => `[${this.type(element)}]`,
      array: ({ type, len }) => `[${this.type(type)}; ${len}]`,
      borrowed_ref: ({ lifetime, is_mutable, type }) =>
        `&${this.lifetime(lifetime)} ${is_mutable ? 'mut ' : ''}${this.type(type)}`,
      impl_trait: (bounds) => `(impl ${this.bounds(bounds)})`,
      dyn_trait: ({ traits, lifetime }) => {
        const bounds = traits.map((trait_bound) => ({ trait_bound }));
        return `(dyn ${this.bounds(lifetime ? [...bounds, { outlives: lifetime }] : bounds)})`;
      },
      function_pointer: ({ sig: { inputs, output }, generic_params }) => {
        const types = inputs.map((input) => input[1]);
        return `${forAll(generic_params)}fn${this.callable(types, output)}`;
      },
      qualified_path: ({ name, self_type, trait }) =>
        `<${this.type(self_type)} as ${this.path(trait)}>::${name}`,
    });
  }

  get generics() {
    return angled([...this.lifetimes, ...this.parameters]);
  }

  get where() {
    return this.predicates.length > 0 ? ` where ${this.predicates.join(', ')}` : '';
  }

  fn(inputs, output, body, name = 'f') {
    return `fn ${name}${this.generics}(${inputs})${output ? ` -> ${output}` : ''}${this.where} { ${body} }`;
  }

  /** Compiles only if the bounds in force imply that `type` meets `bounds`. */
  proof(type, bounds) {
    const input = `x: std::marker::PhantomData<${type}>`;
    const need = this.with({}, [`${type}: ${bounds}`]).fn(input, '', '', 'need');
    return `${need} ${this.fn(input, '', `need::<${this.names.join(', ')}>(x)`)}`;
  }
}

const forAll = (params = []) =>
  params.length > 0 ? `for${angled(params.map(({ name }) => name))} ` : '';

function call(outer, path, { sig, generics, header }) {
  const scope = outer.declare(generics);
  const inputs = sig.inputs.map(([, type], at) => `a${at}: ${scope.type(type)}`);
  let result = scope;
  if (sig.inputs[0]?.[0] === 'self' && sig.inputs[0][1].borrowed_ref?.lifetime === null) {
    // The use is a free function, so it must say that the result borrows from `self`.
    scope.lifetimes.push("'this");
    result = scope.with({ "'_": "'this" });
    inputs[0] = `a0: ${result.type(sig.inputs[0][1])}`;
  }
  const [own, values] = [scope.names.slice(outer.names.length), inputs.map((_, at) => `a${at}`)];
  const body = `${path}${own.length > 0 ? `::${angled(own)}` : ''}(${values.join(', ')})`;
  const use = scope.fn(inputs.join(', '), sig.output && result.type(sig.output), body);
  return header.is_const ? `const ${use}` : use;
}

/** Uses of a function or a constant that belongs to a type or a trait. */
function member(scope, owner, { name, inner }) {
  return dispatch(inner, {
    function: (data) => call(scope, `${owner}::${name}`, data),
    assoc_const: ({ type }) =>
      scope.fn('', scope.with({ "'_": "'static" }).type(type), `${owner}::${name}`),
    assoc_type: ({ bounds }) => scope.proof(`${owner}::${name}`, scope.bounds(bounds)),
  });
}

/** A use cannot name a private trait, so a bound by one becomes a scope for each of its impls. */
function scopesOf(generics) {
  for (const { name, kind } of generics.params) {
    const bounds = (kind.type?.bounds ?? []).map((bound) => bound.trait_bound?.trait);
    const hidden = bounds.find((trait) => trait && !nameOf(trait.id));
    if (!hidden) continue;
    const typesOf = (trait) => (trait.args?.angle_bracketed.args ?? []).map(({ type }) => type);
    return items(index[hidden.id].inner.trait.implementations).map(({ inner: { impl } }) => {
      const scope = new Scope().declare(impl.generics);
      const types = [impl.for, ...typesOf(impl.trait)].map((type) => scope.type(type));
      const names = [name, ...typesOf(hidden).map((type) => type.generic)];
      const fixed = Object.fromEntries(names.map((one, at) => [one, types[at]]));
      return scope.with(fixed).declare(generics);
    });
  }
  return [new Scope().declare(generics)];
}

function usesOfImpl({ inner: { impl } }) {
  const { trait, for: type } = impl;
  const isOurs = !impl.blanket_impl && !impl.is_negative;
  if (!isOurs || (trait && (!nameOf(trait.id) || UNSTABLE.includes(trait.path)))) return [];
  if (type.resolved_path && !nameOf(type.resolved_path.id)) return [];
  return scopesOf(impl.generics).flatMap((declared) => {
    const header = declared.with({ "'_": "'impl_" });
    header.lifetimes.push("'impl_");
    header.predicates.push(...(impl.is_synthetic ? header.needs(type) : []));
    const self = header.type(type);
    const members = items(impl.items);
    if (!trait) {
      const scope = header.with({ Self: self, "'_": undefined });
      return members.filter(isPublic).map((one) => member(scope, `<${self}>`, one));
    }
    const scope = header.with({ Self: self });
    const types = members.filter(({ inner }) => inner.assoc_type);
    const equal = types.map(({ name, inner }) => `${name} = ${scope.type(inner.assoc_type.type)}`);
    return [scope.proof(self, scope.path(trait, equal))];
  });
}

/** Reads the fields of a struct or a variant, and makes one if a user can. */
function usesOfFields(scope, self, path, item) {
  const [, shape] = variant(variant(item.inner)[1].kind);
  const ids = shape?.fields ?? shape ?? [];
  const fields = items(ids).filter((field) => item.inner.variant || isPublic(field));
  const typeOf = (field) => scope.type(field.inner.struct_field);
  const read = (field) =>
    scope.fn(
      `x: ${self}`,
      typeOf(field),
      `match x { ${path} { ${field.name}: y, .. } => y, _ => loop {} }`,
    );
  const uses = [scope.fn(`x: ${self}`, 'bool', `matches!(x, ${path} { .. })`), ...fields.map(read)];
  if (isOpen(item) || fields.length < ids.length) return uses;
  const inputs = fields.map((field, at) => `a${at}: ${typeOf(field)}`).join(', ');
  const [values, named] = [() => '', ({ name }) => `${name}: `].map((label) =>
    fields.map((field, at) => `${label(field)}a${at}`).join(', '),
  );
  const made = shape?.fields ? `${path} { ${named} }` : shape ? `${path}(${values})` : path;
  return [...uses, scope.fn(inputs, self, made)];
}

function usesOfVariants(scope, self, path, item) {
  const variants = items(item.inner.enum.variants);
  const uses = variants.flatMap((one) => usesOfFields(scope, self, `${path}::${one.name}`, one));
  if (variants.every((one) => one.inner.variant.kind === 'plain' && !isOpen(one))) {
    let number = -1;
    for (const { name, inner } of variants) {
      number = Number(inner.variant.discriminant?.value ?? number + 1);
      uses.push(`assert!(${path}::${name} as isize == ${number});`);
    }
  }
  const arms = variants.map(({ name }) => `${path}::${name} { .. } => {}`).join(' ');
  return isOpen(item) ? uses : [...uses, scope.fn(`x: ${self}`, '', `match x { ${arms} }`)];
}

function usesOfTrait(scope, self, id, trait) {
  const bounded = scope.with({ Self: 'This' }, [`This: ${self}`]);
  bounded.parameters.push('This');
  bounded.names.push('This');
  const members = items(trait.items);
  const uses = [
    bounded.proof('This', bounded.bounds(trait.bounds)),
    ...members.map((one) => member(bounded, `<This as ${self}>`, one)),
    ...items(trait.implementations).flatMap(usesOfImpl),
  ];
  if (isSealed(id)) return uses;

  // An impl that has only the required members, with any types that their bounds allow.
  const types = members.filter(({ inner }) => inner.assoc_type);
  const params = types.map(({ name, inner }) => ({ name, kind: { type: inner.assoc_type } }));
  const own = scope.declare({ params, where_predicates: [] });
  own.predicates.push(`Self: ${own.bounds(trait.bounds)}`);
  const required = members.filter(({ inner }) => inner.function?.has_body === false);
  const methods = required.map(({ name, inner: { function: data } }) => {
    const method = new Scope().declare(data.generics);
    const input = ([name, type]) => `${name === 'self' ? name : '_'}: ${method.type(type)}`;
    const output = data.sig.output && method.type(data.sig.output);
    return method.fn(data.sig.inputs.map(input).join(', '), output, 'loop {}', name);
  });
  const body = [...types.map(({ name }) => `type ${name} = ${name};`), ...methods].join(' ');
  const mine = `Mine${angled(own.names)}`;
  const impl = `impl${own.generics} ${self} for ${mine}${own.where} { ${body} }`;
  uses.push(`struct ${mine}(${own.names.join(', ')}); ${impl}`);
  return uses;
}

function usesOf([path, id]) {
  const item = index[id];
  if (!item) {
    const isType = paths[id]?.kind === 'struct';
    return isType ? [`fn f(x: ${path}) -> ${nameOf(id)} { x }`] : [`use ${path} as _;`];
  }
  const { generics } = variant(item.inner)[1];
  const scope = generics ? new Scope().declare(generics) : new Scope();
  const self = path + angled([...scope.lifetimes.map((one) => one.split(':')[0]), ...scope.names]);
  const impls = (data) => items(data.impls).flatMap(usesOfImpl);
  return dispatch(item.inner, {
    module: () => [`use ${path} as _;`],
    constant: ({ type }) => [`const _: ${scope.type(type)} = ${path};`],
    function: (data) => [call(new Scope(), path, data)],
    type_alias: ({ type }) => [
      scope.with({}, scope.needs(type)).fn(`x: ${self}`, scope.type(type), 'x'),
    ],
    struct: (data) => [...usesOfFields(scope, self, path, item), ...impls(data)],
    enum: (data) => [...usesOfVariants(scope, self, path, item), ...impls(data)],
    trait: (data) => usesOfTrait(scope, self, id, data),
  });
}

for (const use of new Set(exported.flatMap(usesOf))) console.log(`const _: () = { ${use} };`);
