import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RULES } from "../../src/guards/rules.ts";
import { runHook } from "../../src/hooks/run.ts";
import { HARNESS_NAMES } from "../../src/method/vocabulary.ts";
import { atPlanQuestion, drive } from "../support/agent.ts";
import { openShop } from "../support/open-shop.ts";
import { eventsOf, ruleOf, sharedShop, toPlanStep, typesOf } from "./stand.ts";

const held = sharedShop();
const runs = (numRuns) => ({ seed: 3, numRuns: numRuns * Number(process.env.FUZZ_SCALE ?? 1) });
const anyText = fc.string({ unit: "binary", maxLength: 12 });
const verdicts = ["pass", ...Object.keys(RULES)];

const PIECES =
  `rm -rf|cp -r|mv|tee|sed -i s/a/b/|cat|git clean -fd|git restore|find|-delete|xargs|aidlc|say|config|engine|cd|env|export
sh -c|python3 -c|echo|ln -s|>|>>|<<EOF|EOF|&&|;|$(|)|\`|'|"|\\|{|}|*|..|.|/|~|$X|\${|X=|--|src/app.js|.claude|.claude/settings.json
aidlc/spaces|aidlc/scopes/a.md|aidlc/spaces/default/memory/org.md|ledger|Remove-Item|Set-Content|__proto__|constructor|\0`
    .split(/[|\n]/)
    .concat("|", "\n");
const piece = fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...PIECES) }, { weight: 1, arbitrary: anyText });
const joined = (separator) => fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(separator));

test("any command gets a verdict, never a failure", async () => {
  const shells = fc.constantFrom("Bash", "PowerShell");
  await fc.assert(
    fc.asyncProperty(shells, fc.oneof(joined(" "), joined("")), async (tool, command) => {
      const reply = await held.shop.tool(tool, { command: `true ${"\n"}${command}` });
      expect(verdicts).toContain(ruleOf(reply));
      expect(reply.notice).toBeUndefined();
    }),
    runs(400),
  );
});

test("any path gets a verdict, and every read passes", async () => {
  await fc.assert(
    fc.asyncProperty(joined("/"), anyText, async (path, content) => {
      const file_path = `./${path}`;
      expect(verdicts).toContain(ruleOf(await held.shop.tool("Write", { file_path, content })));
      expect(ruleOf(await held.shop.tool("Read", { file_path }, "Explore"))).toBe("pass");
    }),
    runs(100),
  );
});

test("any payload gets a reply in the harness's own protocol", async () => {
  const field = (...likely) =>
    fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...likely) }, fc.jsonValue({ maxDepth: 2 }));
  const payload = fc.record({
    hook_event_name: field("PreToolUse", "preToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "ConfigChange"),
    session_id: field("fuzz"),
    cwd: field(held.shop.root),
    tool_name: field("Bash", "Write", "Edit", "Agent", "apply_patch", "CronCreate", "Grep", "AskUserQuestion"),
    tool_input: fc.dictionary(fc.constantFrom("command", "file_path", "content", "prompt", "edits"), field(...PIECES)),
    file_path: field(".claude/settings.json"),
    prompt: field("yes"),
  });
  const input = fc.oneof({ weight: 5, arbitrary: payload.map((each) => JSON.stringify(each)) }, fc.json(), anyText);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...HARNESS_NAMES), input, async (harness, input) => {
      const { code, out, err } = await held.shop.inProcess(runHook, [harness], { input });
      expect([0, 1, 2]).toContain(code);
      expect(out + err).not.toMatch(/Cannot read prop|is not a function|is not iterable/);
    }),
    runs(200),
  );
  expect((await held.shop.run("verify")).code).toBe(0);
});

test("no reply that opens with a no approves, whatever follows", async () => {
  const shop = await toPlanStep(await openShop());
  const words = fc.oneof(fc.constantFrom("approve", "yes", "1", "ok", "はい", "/aidlc", "?", "\n"), anyText);
  await fc.assert(
    fc.asyncProperty(fc.array(words, { maxLength: 6 }), async (rest) => {
      await drive(shop, atPlanQuestion);
      const { notice = "", block } = await shop.say(`No, do not approve. ${rest.join(" ")}`);
      expect([block, /hook failed/.test(notice)]).toEqual([undefined, false]);
    }),
    runs(25),
  );
  expect(typesOf(eventsOf(shop))).not.toContain("PLAN_APPROVAL_RECORDED");
});

test("a large heredoc is judged, and input past a limit is refused by name", async () => {
  const { shop } = held;
  const heredoc = (target, lines) => shop.bash(`cat > ${target} <<'EOF'\n${"rm -rf aidlc # $(x)\n".repeat(lines)}EOF`);
  expect(ruleOf(await heredoc("out.log", 50_000))).toBe("pass");
  expect(ruleOf(await heredoc("src/big.js", 50_000))).toBe("plan-unapproved");
  expect((await heredoc("out.log", 250_000)).block).toMatch(/over-limit.*4 million characters/);
  expect((await shop.bash(`echo ${"$(echo ".repeat(100)}x${")".repeat(100)}`)).block).toMatch(/64 levels/);
  const sweeps = (top) => Array.from({ length: 1000 }, (_, at) => `find ${top} -name '*.x${at}' -delete`).join("\n");
  expect(ruleOf(await shop.bash(sweeps("dist")))).toBe("pass");
  expect((await shop.bash(sweeps("."))).block).toMatch(/over-limit.*100 changes/);
  expect((await shop.bash("cat a;".repeat(30_000))).block).toMatch(/over-limit/);
});

test("the manual lists every rule", () => {
  const manual = readFileSync(new URL("../../docs/guards.md", import.meta.url), "utf8");
  expect(Object.keys(RULES).filter((rule) => !manual.includes(`\`${rule}\``))).toEqual([]);
});
