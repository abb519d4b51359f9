import { describe, expect, test } from "vitest";
import { declaredPolicy } from "../../src/documents/guard-policy.ts";
import { field, section } from "../../src/documents/markdown.ts";
import { contractBlock, testingContract } from "../../src/documents/testing-contract.ts";
import { sha256 } from "../../src/workspace/digests.ts";
import { SAVED_FORMS } from "./saved-forms.ts";

describe("sections and fields", () => {
  test("a section holds its subsections and ends at the next heading outside code and comments", () => {
    const body = "one\n### Sub\n```\n## Code\n```\n<!--\n## Hidden\n-->";
    expect(section(`# T\n## A\n${body}\n## B\ntwo`, "a")).toBe(body);
    expect(section(`## A\n${body}`, "Code")).toBeUndefined();
    expect(section("## 测试 方针\n内容", "测试 方针")).toBe("内容");
  });

  test.each(["Mode: x", "- **Mode**: x", "**Mode:** x", "* **Mode: x**", "  • mode ：x", "1. `MODE`:x <!-- y -->"])(
    "%s is a field",
    (line) => expect(field(line, "Mode")).toBe("x"),
  );

  test("a comment marker inside a code span hides nothing", () => {
    expect(field("Write `<!--` first\nMode: x\nthen `-->`", "Mode")).toBe("x");
  });
});

describe("Guard Policy", () => {
  test.each(SAVED_FORMS)("%s", (_, save) => {
    expect(declaredPolicy(save("## Guard Policy\n<!-- Mode: off -->\nMode: relaxed\n"))).toEqual({ value: "relaxed" });
  });

  test.each([
    "##guard  policy:\nmode:STRICT.",
    "### 🔒 **Guard-Policy** ##\n- **Mode**: `strict`",
    "Guard Policy\n------------\nMode: “strict”",
    "## Guard Policy\nMode: strict\n---",
    "## Guard Policy\nＭｏｄｅ：ｓｔｒｉｃｔ",
    "## Guard Policy\n\n## Other\n\n## Guard Policy\nMode: strict",
    "## Guard Policy\nMode: relaxed\nMode: strict",
    "## Guard Policy\nMode: off\n## Other\n## Guard Policy\nMode: strict",
    "## Change Control\nMode: strict\n## Guard Policy\n",
    "## Change Control\nMode: off\n## Guard Policy\nMode: strict",
    "## Style\n```\nnever closed\n## Guard Policy\nMode: strict",
    "## Style\n<!-- never closed\n## Guard Policy\nMode: strict",
    "## Style\n<!-- never closed\n## Guard Policy\n<!-- a hint -->\nMode: strict",
  ])("%j is strict", (text) => expect(declaredPolicy(text)).toEqual({ value: "strict" }));

  test.each(["<!--\nMode: off\n-->", "```\nMode: off\n```", "Be strict with reviews.", "## Next\nMode: off", "Mode:"])(
    "%j declares nothing",
    (body) => expect(declaredPolicy(`## Guard Policy\n${body}`)).toBeUndefined(),
  );

  test("a section that is commented out with its hint declares nothing", () => {
    expect(declaredPolicy("<!--\n## Guard Policy\n<!-- hint -->\nMode: off\n-->")).toBeUndefined();
  });

  test.each(["Mode: strickt", "Mode: strict | off", "strict", "Mode = strict", "Policy: strict", "Mode:\n  strict"])(
    "%j is an error, not silence",
    (body) => expect(declaredPolicy(`## Guard Policy\n${body}`)).toHaveProperty("invalid"),
  );

  test.each([
    "## Guard Policy: strict",
    "## Guard Policy (team)\nMode: strict",
    "## Guard Policies\n\n- Mode: strict",
    "## Way of Working\n**Guard Policy**\nMode: strict",
    "## Way of Working\n- Guard Policy: strict",
  ])("%j misses its heading, which is an error too", (text) => expect(declaredPolicy(text)).toHaveProperty("invalid"));

  test.each([
    "## Way of Working\n- Guard Policy: strict for anything that ships",
    "## Guard Policy notes\nMode: off is for spikes\n## Editor\nMode: strict",
    "## Style\n```\nGuard Policy: strict\n```",
  ])("%j is only prose", (text) => expect(declaredPolicy(text)).toBeUndefined());
});

describe("Testing Contract", () => {
  const resolve = (postures: Record<string, string>, scope = "feature") => {
    const layers = Object.fromEntries(
      Object.entries(postures).map(([layer, text]) => [layer, `## Testing Posture\n${text}`]),
    );
    return testingContract({ layers, scope, testStrategy: "Standard", projectType: "Brownfield" }, sha256);
  };

  test.each([
    [{}, "test-after", "default"],
    [{ org: "Methodology: test-after", team: "- **Methodology**: `TDD`" }, "tdd", "team"],
    [{ project: "We practise behaviour-driven development." }, "bdd", "project"],
    [{ team: "Acceptance test-driven development." }, "atdd", "team"],
    [{ team: "We do not use TDD." }, "test-after", "default"],
    [{ team: "TDD or BDD, as you like." }, "test-after", "default"],
    [{ team: "Scenarios before implementation, unit tests after implementation." }, "custom", "team"],
    [{ team: "Methodology: tdd", project: "Methodology: custom\nOrdering: TDD, but not the UI" }, "custom", "project"],
  ])("%j", (layers, methodology, source) => expect(resolve(layers)).toMatchObject({ methodology, source }));

  test("an unknown or conflicting methodology is refused with its file", () => {
    expect(resolve({ team: "Methodology: vibes" }).reason).toContain('team.md has the Methodology "vibes"');
    expect(resolve({ team: "Methodology: tdd", project: "Methodology: bdd" }).reason).toContain("bdd in project.md");
  });

  test("the hash follows what is said, not how it is saved", () => {
    const { contract_sha256: hash } = resolve({ team: "Methodology: tdd\n- No mocks" });
    expect(resolve({ team: "Methodology: tdd \r\n<!-- x -->\r\n- No mocks\r\n" }).contract_sha256).toBe(hash);
    expect(resolve({ team: "Methodology: tdd\n- Mocks" }).contract_sha256).not.toBe(hash);
    expect(resolve({ team: "Methodology: tdd\n- No mocks" }, "poc").contract_sha256).not.toBe(hash);
  });

  test("the block carries notes and the scope's floor, and survives code in a note", () => {
    const contract = resolve({ org: "```\nnpm test\n```" }, "bugfix");
    expect(contract.obligations).toContain("A regression test for the defect");
    expect(contract.applicable_notes).toEqual([{ layer: "org", text: "```\nnpm test\n```" }]);
    const block = section(`## Testing Contract\n${contractBlock(contract)}\n## Steps`, "Testing Contract");
    expect(JSON.parse(block.split("\n").slice(1, -1).join(""))).toEqual(contract);
  });
});
