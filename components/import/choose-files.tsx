import { type ReactNode, use, useRef } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import { pickedFiles } from "./chosen-files";
import { ImportContext } from "./import-provider";

type ChooseFilesProps = ButtonLook & { folder?: boolean; children: ReactNode };

export function ChooseFiles({ folder, children, ...look }: ChooseFilesProps): ReactNode {
  const startImport = use(ImportContext);
  const input = useRef<HTMLInputElement>(null);
  if (!startImport) return null;
  return (
    <>
      <Button {...look} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          if (target.files?.length) startImport(pickedFiles(target.files));
          // Or choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
}
