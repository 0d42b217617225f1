// The checks of .ci/bulletml. The arguments are the player, the unpacked games and a scratch folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const [player, games, scratch] = process.argv.slice(2);
const { frames, cases } = JSON.parse(readFileSync("tests/vectors/bulletml.json", "utf8"));

const run = (...args) => spawnSync(player, args, { encoding: "utf8", timeout: 30_000, maxBuffer: 1 << 26 });

function play(file, ...args) {
  const { status, stdout, stderr, error } = run(file, "--json", ...args);
  if (status !== 0) throw error ?? new Error(stderr.trim());
  return JSON.parse(stdout);
}

function saved(content) {
  writeFileSync(`${scratch}/pattern.xml`, content);
  return `${scratch}/pattern.xml`;
}

/** The case's worst distance as a share of the tolerance. Throws if it does not match. */
function compare({ package: folder, file, fired, alive, some }) {
  const ours = play(`${games}/${folder}/${file}`, "--frames", `${frames}`, "--rank", "0.5", "--rand", "0.3125");
  if (ours.fired !== fired) throw new Error(`${ours.fired} fired, not ${fired}`);
  if (ours.positions.length !== alive) throw new Error(`${ours.positions.length} alive, not ${alive}`);
  const shares = some.map(([x, y]) => {
    const distance = Math.min(...ours.positions.map(([u, v]) => Math.hypot(u - x, v - y)));
    const tolerance = 2 + 0.02 * Math.hypot(x, y);
    if (!(distance <= tolerance)) throw new Error(`the nearest to ${x}, ${y} is ${distance} away`);
    return distance / tolerance;
  });
  return Math.max(0, ...shares);
}

const shares = [];
for (const expected of cases) {
  try {
    shares.push(compare(expected));
  } catch (error) {
    console.log(`miss: ${expected.file}: ${error.message}`);
  }
}
const worst = (100 * Math.max(...shares)).toFixed(1);
console.log(`${shares.length} of ${cases.length} match, the worst of them within ${worst}% of the tolerance`);
assert(shares.length >= 0.97 * cases.length, "fewer than 97% match");

for (const name of ["pinwheel", "fireworks"]) {
  const file = `examples/bulletml/patterns/${name}.xml`;
  const expected = play(file);
  assert(expected.positions.length > 100, `${name} fires few bullets`);
  const marked = `\ufeff${readFileSync(file, "utf8")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    assert.deepEqual(play(saved(Buffer.from(marked, encoding))), expected, `${name} in ${encoding}`);
  }
  assert.equal(run(file, "--frames", "20", "--output", `${scratch}/${name}.gif`).status, 0);
  assert.equal(readFileSync(`${scratch}/${name}.gif`, "latin1").slice(0, 6), "GIF89a");
}

const top = (commands, rest = "") => `<bulletml><action label="top">${commands}</action>${rest}</bulletml>`;
const wait = (frames) => `<wait>${frames}</wait>`;
const repeat = (times, commands) => `<repeat><times>${times}</times><action>${commands}</action></repeat>`;
const nested = (depth) => top("<action>".repeat(depth) + "</action>".repeat(depth));
const fire = "<fire><bullet/></fire>";
const again = '<actionRef label="top"/>';
const fireCell = '<fire><bulletRef label="cell"/></fire>';
const cell = (commands) => `<bullet label="cell"><action>${commands}</action></bullet>`;

// These two labels are the same text unless they are read as Shift_JIS.
const kana = top('<actionRef label="\x82\xa0"/>', `<action label="\x82\xa0">${fire}</action><action label="\x82\xa2"/>`);
for (const [content, fired] of [
  [top(fire + wait(1) + again), 3000],
  [top(fire + wait(1) + again + fire), 3000],
  [top(repeat("1e30", fire + wait(2))), 1500],
  [top(repeat("-(1 - 2) * 7 % 4 + 8 / 2 / 2", fire)), 5],
  [Buffer.from(`<?xml version="1.0" encoding="Shift_JIS"?>${kana}`, "latin1"), 1],
]) {
  assert.equal(play(saved(content), "--frames", "3000").fired, fired, `${content}`);
}

// None of the games' patterns relies on this. The position is libbulletml's.
const turn = '<changeDirection><direction type="absolute">90</direction><term>5</term></changeDirection>';
const next = '<fire><direction type="sequence">10</direction><bullet/></fire>';
const [[x, y]] = play(saved(top(turn + next)), "--frames", "50").positions;
assert(Math.hypot(x - 49.2404, y - 8.6824) < 0.01, "a sequence does not go on from a changeDirection");

const bad = [
  ["", /malformed XML/],
  ["<bulletml><action></bulletml>", /malformed XML.*1:19/],
  ["<svg/>", /root element is <svg>/],
  ["<bulletml/>", /no <action> has a label that begins with "top"/],
  [`<!DOCTYPE bulletml [<!ENTITY a "b">]>${top("")}`, /entity declarations/],
  [top("\n  <fier/>"), /:2:3: unknown element <fier>/],
  [top('<fire><speed tpye="relative">1</speed><bullet/></fire>'), /unknown attribute `tpye`/],
  [top('<fire><speed type="aim">1</speed><bullet/></fire>'), /unknown type "aim"/],
  [top("<fire/>"), /<fire> needs <bullet> or <bulletRef>/],
  [top('<actionRef label="lost"/>'), /no <action> is labelled "lost"/],
  [top(wait("1 +")), /bad expression in <wait>/],
  [top(wait("1,5")), /expected an operator at `,5`/],
  [top(wait("$level")), /unknown variable \$level/],
  [top(wait("NaN")), /`NaN` is not a finite number/],
  [top(wait("1e999")), /`1e999` is not a finite number/],
  [top(wait("1 / ($rank - 0.5)")), /divides by zero/],
  [top("<fire><speed>1e30</speed><bullet/></fire>"), /comes to 1e30/],
  [top(wait("(".repeat(100_000))), /nested more than/],
  [nested(60_000), /nesting: actions go more than 1000 deep/],
  [top(again), /endless recursion.*"top"/],
  [top(wait(0) + again + fire), /endless recursion.*"top"/],
  [top(fireCell, cell(fireCell + fireCell)), /bullet "cell" is fired by an endless recursion/],
  [top(fireCell, cell(`${fireCell + fireCell}<vanish/>`)), /bullet "cell" is fired by an endless recursion/],
  [top(repeat("1e12", "")), /too long a repeat/],
  [top(repeat("1e12", fire)), /too long a repeat/],
  [top(repeat(999, repeat(999, repeat(999, wait(0))))), /too long a repeat/],
];
for (const [content, cause] of bad) {
  const { status, stderr } = run(saved(content), "--output", `${scratch}/bad.gif`);
  assert.match(stderr, cause);
  assert.equal(status, 1, stderr);
  assert(!existsSync(`${scratch}/bad.gif`), `a GIF was left after ${stderr}`);
}
console.log(`both patterns play, and ${bad.length} bad files are refused with their causes`);
