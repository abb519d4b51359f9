import { type Call, variableOf } from "../context.ts";
import { copy, destinationsOf, move, symlink } from "../copying.ts";
import { pathOrPattern } from "../globs.ts";
import { dirName, isAbsolute, join } from "../paths.ts";
import { SQL_CHANGE } from "../sql.ts";
import { SOME_NAME, UNKNOWN } from "../unknown.ts";

/** The strings that an expression may be: one for a string, one for each item of a list or turn of a loop. */
export type Value = string[];

/** One call in the code. `call.site` is where the code is running, and changes with its working folder. */
export interface Use {
  call: Call;
  self: Value;
  args: Value[];
  named: Map<string, Value>;
  /** The names in its arguments, such as `O_WRONLY`. */
  mentions(name: RegExp): boolean;
  /** Whether the first argument is written as a list. */
  startsWithList: boolean;
}

type Deeds = Record<string, (use: Use) => Value | undefined>;

const MAX_VALUES = 200;

export const listOf = (items: string[]): Value => (items.length > 0 && items.length <= MAX_VALUES ? items : [UNKNOWN]);

/** Every pairing of two values. */
export const combine = (left: Value, right: Value, pair: (a: string, b: string) => string): Value =>
  left.length * right.length > MAX_VALUES ? [UNKNOWN] : left.flatMap((a) => right.map((b) => pair(a, b)));

export const joinPaths = (parts: Value[]): Value =>
  parts.length === 0
    ? ["."]
    : parts.reduce((dirs, names) => combine(dirs, names, (dir, name) => (isAbsolute(name) ? name : join(dir, name))));

/** A digit is a descriptor, as in `writeFileSync(1, text)`. */
const first = ({ args, named }: Use) =>
  (args[0] ?? named.get("file") ?? named.get("path") ?? []).map((path) =>
    /^\d$/.test(path) ? `/dev/fd/${path}` : path,
  );
const second = ({ args, named }: Use) => args[1] ?? named.get("dst") ?? [UNKNOWN];
const only = (value: Value | undefined) => (value?.length === 1 ? value[0] : undefined);

function each(paths: Value, act: (path: string) => void): undefined {
  for (const path of paths) act(path);
}

function open(use: Use, paths: Value, given: Value | undefined): undefined {
  const { site } = use.call;
  const mode = only(use.named.get("mode") ?? given) ?? "r";
  if (!/^[rbt]*[wax+]/.test(mode)) return each(paths, (path) => site.read(path));
  each(paths, (path) => site.write(path, mode.startsWith("a") ? { append: true } : {}));
}

/** Perl: `open(my $fh, '>', $path)`, or `open(FH, ">$path")`. */
function openHandle({ call, args: [, modes = [], paths] }: Use): undefined {
  const { site } = call;
  for (const text of modes) {
    const [mode = ""] = /^[\s+<>|-]{0,9}/.exec(text) ?? [];
    const named = paths ?? [text.slice(mode.length).trim()];
    if (mode.includes("|")) each(named, (command) => call.start.bash(call, command));
    else if (/[>+]/.test(mode)) each(named, (path) => (path.startsWith("&") ? undefined : site.write(path)));
    else each(named, (path) => site.read(path));
  }
}

function spawn(use: Use, call: Call): undefined {
  const { args, named, startsWithList } = use;
  const context = { ...call, site: call.site.at(only(named.get("cwd"))), input: "" };
  const [command = [], ...rest] = args;
  const words = rest.flat();
  const isLine = !startsWithList && command.length === 1 && (/\s/.test(command[0] ?? "") || words.length === 0);
  if (isLine) call.start.bash(context, command[0] ?? "");
  else call.start.program(context, command.concat(words));
}

function transfer(use: Use, from: Value, to: Value, act: (from: string, to: string) => void): undefined {
  each(to, (path) => {
    for (const pair of destinationsOf(use.call.site, from, path, use.call.site.isDirectory(path)))
      act(pair.from, pair.to);
  });
}

const select = ({ call }: Use, patterns: Value) => patterns.map((pattern) => pathOrPattern(call.site, pattern));

/** The calls that touch a file, or start a program. */
export const ACTS = {
  read: (use) => each(first(use), (path) => use.call.site.read(path)),
  readSelf: (use) => each(use.self, (path) => use.call.site.read(path)),

  write: (use) => each(first(use), (path) => use.call.site.write(path, { content: only(use.args[1]) })),
  append: (use) => each(first(use), (path) => use.call.site.write(path, { content: only(use.args[1]), append: true })),
  save: (use) => (use.mentions(/^std(?:out|err)$/) ? undefined : each(first(use), (path) => use.call.site.write(path))),
  // Many things have a `save`. It writes a file when it is given a file's name.
  saveNamed: (use) =>
    each(
      first(use).filter((path) => /\.\w{1,8}$/.test(path)),
      (path) => use.call.site.write(path),
    ),
  // `tree.write("pom.xml")` and `joblib.dump(model, "a.pkl")`, but not a file's `write` of some text.
  writeNamed: (use) =>
    each(
      (use.args[1] ?? first(use).filter((path) => path.endsWith(".xml") && use.self[0] === UNKNOWN)).filter(
        (path) => /^[\w./-]+\.\w{2,8}$/.test(path) && !path.startsWith("/dev/"),
      ),
      (path) => use.call.site.write(path),
    ),
  query: (use) =>
    each(first(use).some((sql) => SQL_CHANGE.test(sql)) ? use.self.filter((path) => path !== UNKNOWN) : [], (path) =>
      use.call.site.write(path),
    ),
  archive: (use) => each(first(use), (path) => use.call.site.write(`${path}.${SOME_NAME}`)),
  writeLast: (use) => each(use.args.at(-1) ?? [], (path) => use.call.site.write(path)),
  writeSecond: (use) => each(use.args[1] ?? [], (path) => use.call.site.write(path)),
  writeSelf: (use) => each(use.self, (path) => use.call.site.write(path, { content: only(use.args[0]) })),
  touch: (use) => each(first(use), (path) => use.call.site.write(path, { change: "metadata" })),
  fill: (use) => each(use.args[0] ?? use.named.get("path") ?? ["."], (path) => use.call.site.fill(path)),
  open: (use) => open(use, first(use), use.args[1]),
  openSelf: (use) => (/^[rwaxbt+]{1,3}$/.test(only(use.args[0]) ?? "r") ? open(use, use.self, use.args[0]) : undefined),
  openWithFlags: (use) => open(use, first(use), [use.mentions(/^O_(?:WRONLY|RDWR|CREAT)$/) ? "w" : "r"]),
  openHandle,
  editInPlace: (use) =>
    open(use, use.args[0] ?? use.named.get("files") ?? use.call.args, [use.named.has("inplace") ? "w" : "r"]),
  remove: (use) => each(first(use), (path) => use.call.site.remove(path)),
  removeAll: (use) => each(use.args.flat(), (path) => use.call.site.remove(path)),
  removeTree: (use) => each(first(use), (path) => use.call.site.remove(path, true)),
  removeSelf: (use) => each(use.self, (path) => use.call.site.remove(path)),
  move: (use) => transfer(use, first(use), second(use), (from, to) => move(use.call.site, from, to)),
  // A string's `replace` takes two arguments, a date's and a table's take named ones; a path's takes one.
  moveSelf: (use) =>
    use.args.length === 1 && use.self[0] !== UNKNOWN && use.args[0]?.[0] !== UNKNOWN && use.named.size === 0
      ? transfer(use, use.self, first(use), (from, to) => move(use.call.site, from, to))
      : undefined,
  copy: (use) =>
    transfer(use, first(use), second(use), (from, to) =>
      copy(use.call.site, from, to, use.call.site.isDirectory(from)),
    ),
  link: (use) => each(second(use), (path) => symlink(use.call.site, first(use)[0] ?? UNKNOWN, path)),
  mkdir: (use) => each(first(use), (path) => use.call.site.mkdir(path)),
  mkdirSelf: (use) => each(use.self, (path) => use.call.site.mkdir(path)),
  chdir(use) {
    use.call.site = use.call.site.at(only(first(use)) ?? UNKNOWN);
  },
  spawn: (use) => spawn(use, use.call),
  spawnInTerminal: (use) => spawn(use, { ...use.call, terminal: true }),
} satisfies Deeds;

/** Those, and the calls that only give a path. */
export const DEEDS = {
  ...ACTS,
  same: first,
  connect: (use) => first(use).map((path) => (path.includes(":memory:") ? UNKNOWN : path)),
  join: (use) => joinPaths(use.args).map((path) => path.replace(/^~(?=\/|$)/, () => use.call.site.findings.disk.home)),
  joinSelf: (use) => joinPaths([use.self, ...use.args]),
  sameSelf: (use) => use.self,
  parent: (use) => first(use).map(dirName),
  sibling: (use) =>
    combine(use.self, first(use), (path, name) => join(dirName(path), name.startsWith(".") ? SOME_NAME + name : name)),
  suffixed: (use) => first(use).map((prefix) => prefix + SOME_NAME),
  cwd: (use) => [use.call.site.cwd],
  home: (use) => [use.call.site.findings.disk.home],
  tempFolder: (use) => [use.call.site.findings.disk.temp],
  temp: (use) => joinPaths([use.named.get("dir") ?? [use.call.site.findings.disk.temp], [`tmp${SOME_NAME}`]]),
  variable: (use) => variableOf(use.call, only(first(use)) ?? "") ?? use.args[1],
  nowhere: () => ["/dev/null"],
  walk: (use) => first(use).map((dir) => use.call.site.select(dir, {}, true)),
  entries: () => [SOME_NAME],
  glob: (use) => select(use, first(use)),
  globSelf: (use) => select(use, joinPaths([use.self, use.args[0] ?? ["*"]])),
  globSelfDeep: (use) => select(use, joinPaths([use.self, ["**"], first(use)])),
} satisfies Deeds;

export type Deed = keyof typeof DEEDS;
