import { domainToASCII } from 'node:url';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { spend } from './budget.ts';
import { compareNumbers, isNumeric, isWhole, type Numeric, readNumber } from './exact-number.ts';
import { isPattern } from './pattern.ts';

interface Format {
  test(value: unknown): boolean;
  /** Completes "Must be …". */
  readonly expected: string;
}

type TextTest = (text: string) => boolean;

function library(name: keyof typeof fullFormats): TextTest {
  const format = fullFormats[name];
  const test = (typeof format === 'object' && 'validate' in format ? format.validate : format) as RegExp | TextTest;
  return test instanceof RegExp ? (text) => test.test(text) : test;
}

/** No format is worse than quadratic. */
function text(test: TextTest, expected: string): Format {
  return {
    expected,
    test(value) {
      if (typeof value !== 'string') return true;
      spend(100 + value.length ** 2);
      return test(value);
    },
  };
}

function integer(bits: bigint): Format {
  const [least, most] = [-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n];
  const [low, high] = [least, most].map((bound) => readNumber(String(bound))) as [Numeric, Numeric];
  return {
    expected: `an integer from ${least} to ${most}`,
    test: (value) =>
      !isNumeric(value) || (isWhole(value) && compareNumbers(value, low) >= 0 && compareNumbers(value, high) <= 0),
  };
}

const URI_HEAD = 2048;

/** The library's expression runs out of stack on a large data URI, so past its head a URI is checked by character. */
function uriLike(name: 'uri' | 'uri-reference'): TextTest {
  const test = library(name);
  return (uri) => {
    if (uri.length <= URI_HEAD) return test(uri);
    const stray = /[^\w\-.~!$&'()*+,;=:@/?#%]|%(?![\da-f]{2})/i;
    const head = uri.slice(0, URI_HEAD).replace(/%.?$/, '');
    return test(head) && !stray.test(uri.slice(head.length)) && uri.indexOf('#') === uri.lastIndexOf('#');
  };
}

const international =
  (test: TextTest): TextTest =>
  (value) =>
    test(value.replace(/[\u00a0-\uffff]+/g, '%20'));
const hostname = library('hostname');
const email = library('email');

const FORMATS = new Map<string, Format>(
  Object.entries({
    date: text(library('date'), 'a real date written as YYYY-MM-DD'),
    time: text(library('time'), 'a time with its zone, such as 09:30:00Z'),
    'date-time': text(library('date-time'), 'an RFC 3339 date and time with its zone, such as 2030-01-31T09:30:00Z'),
    'iso-time': text(library('iso-time'), 'a time such as 09:30:00'),
    'iso-date-time': text(library('iso-date-time'), 'a date and time such as 2030-01-31T09:30:00'),
    // The library leaves out fractions of a second, which ISO 8601 allows and Pydantic writes.
    duration: text((value) => library('duration')(value.replace(/(\d)\.\d+S$/, '$1S')), 'a duration such as P1DT2H'),
    email: text(email, 'an email address'),
    'idn-email': text((value) => email(value.replace(/[\u00a0-\uffff]/g, 'a')), 'an email address'),
    hostname: text(hostname, 'a host name'),
    'idn-hostname': text((value) => value.length < 256 && hostname(domainToASCII(value)), 'a host name'),
    ipv4: text(library('ipv4'), 'an IPv4 address'),
    ipv6: text(library('ipv6'), 'an IPv6 address'),
    uri: text(uriLike('uri'), 'an absolute URI, with its scheme, and with spaces and non-ASCII characters escaped'),
    'uri-reference': text(uriLike('uri-reference'), 'a URI or a relative reference'),
    url: text(international(uriLike('uri')), 'an absolute URL, with its scheme'),
    iri: text(international(uriLike('uri')), 'an absolute IRI, with its scheme'),
    'iri-reference': text(international(uriLike('uri-reference')), 'an IRI or a relative reference'),
    'uri-template': text(library('uri-template'), 'an RFC 6570 URI template'),
    uuid: text(library('uuid'), 'a UUID: hexadecimal digits in groups of 8-4-4-4-12'),
    'json-pointer': text(library('json-pointer'), 'a JSON Pointer such as /items/0'),
    'relative-json-pointer': text(library('relative-json-pointer'), 'a relative JSON Pointer such as 1/name'),
    regex: text(isPattern, 'a regular expression'),
    byte: text((value) => value.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(value.replace(/==?$/, '')), 'padded base64'),
    int32: integer(32n),
    int64: integer(64n),
  }),
);

/** Undefined for a format that is only an annotation. */
export function formatNamed(name: unknown): Format | undefined {
  return FORMATS.get(name as string);
}
