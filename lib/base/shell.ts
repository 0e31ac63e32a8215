/** The words as a command line for a POSIX shell, which reads each of them as plain text. */
export function shellCommand(words: readonly string[]): string {
  return words.map((word) => /^[\w/.,:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
