// A stand-in for the reactive state of Vue and its like, which hands out proxies of what it holds.

const [proxies, originals] = [new WeakMap(), new WeakMap()];

/** A proxy of `value`, through which the objects that it refers to are proxies too. */
export function observed(value) {
  if (originals.has(value) || Object.prototype.toString.call(value) !== '[object Object]')
    return value;
  if (!proxies.has(value)) {
    const proxy = new Proxy(value, {
      get: (target, key, receiver) => observed(Reflect.get(target, key, receiver)),
      set: (target, key, given) => Reflect.set(target, key, originals.get(given) ?? given),
    });
    proxies.set(value, proxy);
    originals.set(proxy, value);
  }
  return proxies.get(value);
}
