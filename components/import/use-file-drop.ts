import { useEffect, useEffectEvent, useState } from "react";

/** Takes files that are dropped anywhere on the page. Gives whether some are being dragged over it. */
export function useFileDrop(onDrop: (dropped: DataTransfer) => void): boolean {
  // Entering an element comes before leaving the last, so the count falls to zero only outside the window.
  const [depth, setDepth] = useState(0);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "dragenter") setDepth((before) => before + 1);
    if (event.type === "dragleave") setDepth((before) => Math.max(0, before - 1));
    if (event.type !== "drop") return;
    setDepth(0);
    onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const mounted = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, (event) => handle(event), { signal: mounted.signal });
    return () => mounted.abort();
  }, []);
  return depth > 0;
}
