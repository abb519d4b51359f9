/** Control characters, and the marks that reorder text on screen. `\p{Cc}` would load Unicode's tables. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
export const UNPRINTABLE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Without a byte order mark at its start. */
export const withoutMark = (text: string) => (text.startsWith("\uFEFF") ? text.slice(1) : text);
