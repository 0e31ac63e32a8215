/** One UTF-16 unit as JSON's escape for it, such as `\u00a0`. */
export function unicodeEscape(unit: string): string {
  return "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0");
}
