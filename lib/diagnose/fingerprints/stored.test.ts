import { expect, test } from "vitest";
import { NOTICES } from "@/lib/contract/notices";
import { COPIES } from "@/test/copies";
import { withNotices } from "./passage";
import { scan } from "./scan";
import { FingerprintIndex } from "./table";

// The first release made these. A stored fingerprint outlives its text, so never make them again.
test.each([
  [
    "English",
    "mqVP0ryWS__WYkGp7EnL6Pe_dzD2S0v_PnW5RjqiSB9HzgXxvq1L_2sSgcK0pEv_bwnhiRJSiQA",
    "Crowds gathered outside the harbour office on Tuesday, where 4,000 dockers had stopped work. Police closed both bridges before nightfall, and ferries waited offshore while the mayor's phone rang unanswered. By dawn the café on the square was empty.",
    200,
  ],
  [
    "Chinese",
    "ovQGESqFSsDRp4sJgV1IHwE5cmOO7gv_KOtcPx7qi_ZIqETZnSoL_1XMX1p8A0v_Y3LqN7o7y_8",
    "星期二，4000名码头工人聚集在港务局门外，抗议新的进出口配额。罢工委员会宣读了“五项要求”，警方在天黑之前封锁了两座大桥。渡轮只能在外海等待消息，码头全天没有作业。",
    72,
  ],
  ["one word", "kMLl40syxBE", "MARKED-PASSAGE-7731", 19],
  [
    "a listing",
    "h-KYQq8yAkCkOg7BJqOT_9vFYFT2pRPy649S9QxgkB8S2mXQfKLT_w",
    `1. Dockers Walk Out | Ningbo | 412
2. Bridges Closed Overnight | Busan | 97
3. Mayor Silent On Quotas | Kobe | 58
4. Ferries Wait Offshore | Keelung | 31
5. Freight Rates Climb | Manila | 12
6. Schools Send Pupils Home | Xiamen | 9`,
    200,
  ],
])("a stored fingerprint of %s finds its text and an excerpt", (_, stored, text, excerptChars) => {
  const index = new FingerprintIndex();
  const print = index.add(stored);
  const found = (copy: string) => scan(copy, index, (each) => each === print);
  expect(withNotices(text, found(text).spans).replace(NOTICES.spans, "")).not.toMatch(/\p{L}/u);
  for (const copy of Object.values(COPIES))
    expect(found(copy(text.slice(0, excerptChars)))?.prints).toEqual([print]);
});
