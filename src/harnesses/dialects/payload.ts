import type * as z from "zod/mini";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** The first of a field's spellings that holds text. */
export function textOf(value: unknown, ...names: string[]): string | undefined {
  const fields = fieldsOf(value);
  return names.map((name) => fields[name]).find((field) => typeof field === "string");
}

export function required(value: unknown, ...names: string[]): string {
  const text = textOf(value, ...names);
  if (text === undefined) throw new Error(`The hook payload has no text in "${names[0]}".`);
  return text;
}

const malformed = (where?: string) =>
  new Error(where ? `The hook payload has a missing or wrong "${where}".` : "The hook payload is not an object.");

export function parsed<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw malformed(result.error.issues[0]?.path.join("."));
}

export function maybeTextIn(payload: unknown, field: string): string | undefined {
  if (!isFields(payload)) throw malformed();
  const value = payload[field] ?? undefined;
  if (value !== undefined && typeof value !== "string") throw malformed(field);
  return value;
}

export function nameIn(payload: unknown, field: string): string {
  const name = maybeTextIn(payload, field);
  if (!name) throw malformed(field);
  return name;
}

export function namesIn(payload: unknown, field: string): string[] {
  if (!isFields(payload)) throw malformed();
  const { [field]: names = [] } = payload;
  if (!Array.isArray(names) || !names.every((name) => name && typeof name === "string")) throw malformed(field);
  return names;
}
