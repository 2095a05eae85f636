export * from './code.ts';
export * from './common.ts';
export * from './people.ts';
export * from './runs.ts';
export * from './scenarios.ts';
export * from './server.ts';
export * from './suites.ts';
