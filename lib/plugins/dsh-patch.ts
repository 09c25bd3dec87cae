import { isMap, isScalar, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from "yaml";

const ROW_ID = "sessionward";

function splice(text: string, from: number, to: number, put: string): string {
  return text.slice(0, from) + put + text.slice(to);
}

function ourRow(patches: YAMLSeq): YAMLMap | undefined {
  return patches.items
    .map((patch) => isMap(patch) && patch.get("insert"))
    .flatMap((rows) => (isSeq(rows) ? rows.items : []))
    .find((row): row is YAMLMap => isMap(row) && row.get("id") === ROW_ID);
}

function edit(text: string, plugin: string): string {
  const { contents, errors } = parseDocument(text);
  if (errors[0]) throw new Error(`it is not valid YAML (${errors[0].message.split(":\n")[0]})`);
  const patch = `{ "insert": [{ "id": "${ROW_ID}", "name": ${JSON.stringify(plugin)} }] }`;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const addLine = (at: number, indent: string): string => {
    const opening = /(?:^|\n)$/.test(text.slice(0, at)) ? "" : newline;
    return splice(text, at, at, `${opening}${indent}- ${patch}${newline}`);
  };

  if (contents === null || (isScalar(contents) && contents.source === "")) return addLine(text.length, "");
  if (!isSeq(contents)) throw new Error("it is not a list of patches");

  const row = ourRow(contents);
  if (row) {
    const name = row.get("name", true);
    if (!name?.range) throw new Error(`its row "${ROW_ID}" has no name`);
    return name.value === plugin ? text : splice(text, name.range[0], name.range[1], JSON.stringify(plugin));
  }

  const [start, end] = contents.range;
  if (contents.flow)
    return splice(text, start + 1, start + 1, patch + (contents.items.length > 0 ? ", " : ""));
  return addLine(end, / *$/.exec(text.slice(0, start))?.[0] ?? "");
}

/** dsh's patch list with a row that loads `plugin`. Every other byte stays, comments and `!!js` tags among them. */
export function withPlugin(text: string, plugin: string): string {
  // The parser would count a byte-order mark as indentation.
  const [mark = ""] = /^\uFEFF?/.exec(text) ?? [];
  const edited = edit(text.slice(mark.length), plugin);
  const { contents, errors } = parseDocument(edited);
  if (errors.length > 0 || !isSeq(contents) || ourRow(contents)?.get("name") !== plugin)
    throw new Error("its layout is one that this command cannot add to");
  return mark + edited;
}
