/** Suites that need more than Node live in their own folder, and `SUITE` picks one. See the Makefile. */
const suites = ['postgres', 'containers', 'cluster', 'chart', 'browser', 'corpus', 'package'];
const { SUITE } = process.env;

export default {
  roots: [SUITE ? `test/${SUITE}` : 'test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: suites
    .filter((suite) => suite !== SUITE)
    .map((suite) => `<rootDir>/test/${suite}/`),
  // Most suites spend their time waiting on sockets, so even two cores keep three busy.
  // The replica suites together would need more than PostgreSQL's default of 100 connections.
  maxWorkers: SUITE === 'postgres' ? 1 : 3,
  testTimeout: 120_000,
  // A worker takes longer than the default half second to free its heap, which jest would report as a leak.
  workerGracefulExitTimeout: 10_000,
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'esnext', experimental: { keepImportAttributes: true } } }],
  },
};
