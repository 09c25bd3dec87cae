import { FOREIGN_FOLDERS } from "@/lib/import/choose";

export interface ChosenFile {
  path: string;
  file: File;
  /** The user chose it, and did not only choose its folder. */
  wasChosen: boolean;
}

export function pickedFiles(files: Iterable<File>): ChosenFile[] {
  return Array.from(files, (file) => ({
    file,
    path: file.webkitRelativePath || file.name,
    wasChosen: !file.webkitRelativePath,
  })).filter(({ path }) => !path.split("/").some((name) => FOREIGN_FOLDERS.has(name)));
}

async function filesUnder(entry: FileSystemEntry): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1), wasChosen: false }];
  }
  const folder = (entry as FileSystemDirectoryEntry).createReader();
  const found: ChosenFile[][] = [];
  // A folder is listed a page at a time.
  for (;;) {
    const page = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      folder.readEntries(resolve, reject),
    );
    if (page.length === 0) return found.flat();
    for (const child of page) if (!FOREIGN_FOLDERS.has(child.name)) found.push(await filesUnder(child));
  }
}

/** It must be called during the drop event, after which the browser takes the items back. */
export async function droppedFiles({ items }: DataTransfer): Promise<ChosenFile[]> {
  const found = Array.from(items, (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? pickedFiles([file]) : [];
  });
  return (await Promise.all(found)).flat();
}
