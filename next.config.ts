import type { NextConfig } from "next";

const config: NextConfig = {
  distDir: process.env.SESSIONWARD_DIST_DIR ?? ".next",
  // `tsc` checks the types. Next rewrites the tsconfig that it is given, unless that extends another.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "app/tsconfig.next.json" },
  // The default address. Unless it is listed, `npm run dev` serves pages that never start.
  allowedDevOrigins: ["127.0.0.1"],
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
};

export default config;
