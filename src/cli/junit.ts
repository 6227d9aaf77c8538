import { XMLBuilder } from 'fast-xml-parser';
import type { TestResult } from '../simulator/saved-tests.ts';

export interface Suite {
  readonly file: string;
  readonly name: string;
  readonly cases: readonly (Pick<TestResult, 'verdict' | 'milliseconds'> & {
    name: string;
    details: readonly string[];
  })[];
  readonly unreached: readonly string[];
}

/** XML has no way at all to write these. */
const FORBIDDEN = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu;

export function asJUnit(suites: readonly Suite[]): string {
  const testsuite = suites.map(({ file, name, cases }) => ({
    '@_name': name,
    '@_file': file,
    '@_tests': cases.length,
    '@_failures': cases.filter(({ verdict }) => verdict === 'failed').length,
    '@_errors': cases.filter(({ verdict }) => verdict === 'broken').length,
    testcase: cases.map(({ name: title, verdict, details, milliseconds }) => ({
      '@_name': title,
      '@_classname': name,
      '@_time': (milliseconds / 1000).toFixed(3),
      ...(verdict !== 'passed' && {
        [verdict === 'failed' ? 'failure' : 'error']: {
          '@_message': details[0],
          '#text': details.join('\n'),
        },
      }),
    })),
  }));
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  const xml = builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { testsuite },
  });
  return xml.replace(FORBIDDEN, '\uFFFD');
}
