/** With `{200,}` the engine would keep a record for each character, and overflow its stack at about 6 MB. */
const LONG_DATA = /;base64,([\w+/=]{200}[\w+/=]*)/g;

/** The text with `…` in place of the data of each long data URI, and after that what `markOf` makes of the data. */
export function withoutLongData(text: string, markOf: (data: string) => string = () => ""): string {
  return text.replace(LONG_DATA, (_, data: string) => `;base64,…${markOf(data)}`);
}
