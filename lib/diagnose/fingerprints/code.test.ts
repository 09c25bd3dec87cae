import { describe, expect, test } from "vitest";
import { COPIES } from "@/test/copies";
import { proseOf } from "@/test/prose";
import { fingerprint } from "./make";
import { scan } from "./scan";
import { FingerprintIndex } from "./table";

function detectorOf(culprit: string) {
  const index = new FingerprintIndex();
  const print = index.add(fingerprint([culprit]));
  return (text: string) => scan(text, index, (each) => each === print) !== null;
}

const DISTINCTIVE = {
  "source code": `export function blockadeHarbour(picket: Picket, cranes: Crane[]): Blockade {
  const idleCranes = cranes.filter((crane) => picket.surrounds(crane.berth));
  const closedBridges = picket.marshals.flatMap((marshal) => marshal.bridgesWatched);
  if (idleCranes.length < QUORUM_OF_CRANES) throw new WeakPicketError(picket.steward);
  ferryTimetable.suspendSailings(closedBridges, picket.expectedDuration);
  return { idleCranes, closedBridges, demands: strikeCommittee.readDemands(picket) };
}`,
  "a page with links in its text": `<p><a href="/dockers">Ningbo Dockers</a> halted <a href="/cranes">Beilun Cranes</a> on
Tuesday; <a href="/police">Harbour Police</a> closed <a href="/bridges">Zhaobao Bridge</a> after <a href="/mayor">Mayor
Quillon</a> refused <a href="/talks">Quota Talks</a> with <a href="/union">Stevedores United</a>, leaving
<a href="/ferries">Island Ferries</a> anchored off <a href="/jintang">Jintang Channel</a> until Thursday.</p>`,
  "JSON with short texts": JSON.stringify({
    headline: "Dockers Halt Beilun Cranes",
    standfirst: "Harbour Police Close Zhaobao Bridge",
    byline: "Waterfront Correspondent, Ningbo",
    caption: "Pickets Outside The Customs House",
    quote: "Nobody Sails Until Quotas Fall",
    update: "Ferries Anchored Off Jintang Channel",
    related: "Freight Rates Climb After Walkout",
  }),
};

describe.each(Object.entries(DISTINCTIVE))("of a culprit that is %s", (_, culprit) => {
  const detects = detectorOf(culprit);

  test.each(Object.entries(COPIES))("an excerpt of 200 characters is caught, %s", (_how, copy) => {
    for (let at = 0; at + 200 <= culprit.length; at += 20)
      expect(detects(copy(culprit.slice(at, at + 200))), `from ${at}`).toBe(true);
  });

  test("one line's worth is not enough", () => {
    expect(detects(culprit.slice(100, 170))).toBe(false);
  });
});

const STOCK = {
  imports: `import { createReadStream, createWriteStream } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useCallback, useEffect, useMemo, useState } from "react";`,
  "a page's head": `<!DOCTYPE html><html lang="en"><head><meta http-equiv="Content-Type" content="text/html; charset=utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, shrink-to-fit=no, viewport-fit=cover">
<script>window.dataLayer = window.dataLayer || []; function gtag(){dataLayer.push(arguments);} gtag("js", new Date());
gtag("config", measurementId, { anonymize_ip: true, send_page_view: false, cookie_flags: cookieFlags });</script>`,
  "a generator's credit": `<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "http://www.w3.org/TR/html4/loose.dtd">
<html>
<!-- Created by GNU Texinfo 6.8, https://www.gnu.org/software/texinfo/ -->
<head>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8">`,
  "a package's scripts": `"scripts": {
  "format": "prettier --write . && eslint --fix",
  "test:watch": "vitest watch --coverage --reporter verbose",
  "release": "pnpm build && changelogen --release && git push --follow-tags && pnpm publish"
}`,
  "a manual page's preamble": String.raw`.\" Escape single quotes in literal strings so that the formatter leaves them alone.
.\" If the register is turned on, entries for the index are written to standard error
.\" for titles, headers, subsections and items, and you have to process them yourself.`,
  // From the GNU GPL, version 3. It has none of the words that tell a licence.
  "plain sentences of a common licence": `Some devices are designed to deny users access to install or run modified versions
of the software inside them, although the manufacturer can do so.  This is fundamentally incompatible with the aim of
protecting users' freedom to change the software.  The systematic pattern of such abuse occurs in the area of products
for individuals to use, which is precisely where it is most unacceptable.`,
};

describe.each(Object.entries(STOCK))("%s before the refused words", (_, stock) => {
  test.each([DISTINCTIVE["source code"], proseOf(1, 400)])("is no hit before others (%#)", (words) => {
    const detects = detectorOf(`${stock}\n\n${words}`);
    expect(detects(`${stock}\n\n${proseOf(2, 400)}`)).toBe(false);
    expect(detects(words.slice(0, 200))).toBe(true);
  });
});

test("prose that names a licence is not taken for one", () => {
  const article = `The ferry company distributes its booking software to every harbour along the northern coast. Crews
contribute their own timetables, and the source code is kept on a server in the customs house beside the old lighthouse.`;
  const detects = detectorOf(`It comes under the General Public License. ${article} ${proseOf(3, 1000)}`);
  expect(detects(article.slice(0, 200))).toBe(true);
});

// A pattern that backtracks would not finish on these.
test.each(["\n".repeat(38), "\t".repeat(38), "\\".repeat(300_000)])(
  "a long gap is read through (%#)",
  (gap) => {
    const words = proseOf(1, 400);
    expect(detectorOf(`${words} before${gap}<p>after it`)(words.slice(0, 200))).toBe(true);
  },
);
