import type { Config, ProtocolName, UpstreamConfig } from '../core/config.ts';
import { GateError, type Headers } from '../core/errors.ts';
import { Breaker } from './breaker.ts';
import { isCredential, lowerCased, requestHeaders } from './headers.ts';
import { modelPattern } from './model-pattern.ts';
import { openPeer, type Peer } from './peer.ts';
import type { Outgoing } from './round-trip.ts';
import { staysBelowBase } from './safe-path.ts';
import type { Pacer, PacerFactory } from './token-bucket.ts';

/** What a client asked for, before it is addressed to an upstream. */
export interface ClientRequest {
  /** The default is POST. */
  readonly method?: string;
  readonly protocol: ProtocolName;
  /** Below the upstream's url, such as `/chat/completions`. */
  readonly path: string;
  readonly query: string;
  readonly headers: Headers;
  /** False once the caller has used a gateway key. */
  readonly forwardClientKey: boolean;
}

/** `{deployment}` as a parsed URL spells it. */
const DEPLOYMENT = '%7Bdeployment%7D';
/** Below this size, joining a body's pieces is cheaper than writing them one by one. */
const JOIN_BYTES = 64 * 1024;

export class Upstream {
  readonly config: UpstreamConfig;
  readonly peer: Peer;
  readonly breaker: Breaker;
  readonly bucket: Pacer | undefined;
  readonly hasDeployments: boolean;
  readonly #patterns: ((model: string) => boolean)[] | undefined;
  readonly #query: string;
  readonly #plainHeaders: Headers;
  readonly #keyedHeaders: Record<ProtocolName, Headers>;

  constructor(
    config: UpstreamConfig,
    { timeouts, breaker }: Pick<Config, 'timeouts' | 'breaker'>,
    pacer: PacerFactory,
  ) {
    this.config = config;
    this.peer = openPeer(`The upstream "${config.name}"`, config.url, timeouts);
    this.breaker = new Breaker(breaker);
    this.bucket = config.rate && pacer(config);
    this.hasDeployments = this.peer.basePath.includes(DEPLOYMENT);
    this.#patterns = config.models?.map(modelPattern);
    this.#query = new URLSearchParams(config.query).toString();
    this.#plainHeaders = { 'accept-encoding': 'identity', ...lowerCased(config.headers) };
    const openai = { ...this.#plainHeaders, ...keyHeader(config.apiKey, config.auth ?? 'bearer') };
    const messages = { ...this.#plainHeaders, ...keyHeader(config.apiKey, config.auth ?? 'x-api-key') };
    this.#keyedHeaders = { chat: openai, responses: openai, messages };
  }

  /** Whether a request's model matters to it. */
  get choosy(): boolean {
    return this.hasDeployments || this.#patterns !== undefined;
  }

  speaks(protocol: ProtocolName): boolean {
    return this.config.protocols.includes(protocol);
  }

  serves(model: string): boolean {
    return this.#patterns?.some((matches) => matches(model)) ?? true;
  }

  /** `chosen` is false where the client did not mean this upstream, and its credentials must stay behind. */
  address(request: ClientRequest, model: string, pieces: readonly Buffer[], chosen: boolean): Outgoing {
    const withCredentials = chosen && request.forwardClientKey;
    const own = request.forwardClientKey ? this.#plainHeaders : this.#keyedHeaders[request.protocol];
    const headers = requestHeaders(request.headers, withCredentials, own);
    const path = this.#basePath(model) + request.path + this.#search(request.query, withCredentials);
    const method = request.method ?? 'POST';
    if (pieces.length <= 1) return { method, path, headers, body: pieces[0] };
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    headers['content-length'] = `${size}`;
    return { method, path, headers, body: size < JOIN_BYTES ? Buffer.concat(pieces, size) : pieces };
  }

  #basePath(model: string): string {
    if (!this.hasDeployments) return this.peer.basePath;
    const { deployments = {} } = this.config;
    const name = (Object.hasOwn(deployments, model) && deployments[model]) || model;
    if (name === '' || name.length > 256 || /\p{Cs}/u.test(name) || !staysBelowBase(`/${name}`)) {
      const message = `${this.peer.label} needs a model that names one of its deployments.`;
      throw new GateError('invalid_request', message, { param: 'model' });
    }
    return this.peer.basePath.replaceAll(DEPLOYMENT, encodeURIComponent(name));
  }

  #search(clientQuery: string, withCredentials: boolean): string {
    if (clientQuery === '') return this.#query && `?${this.#query}`;
    const pairs = clientQuery.replace(/^\?/, '').split('&');
    const kept = pairs.filter((pair) => {
      const [name] = new URLSearchParams(pair).keys();
      return name !== undefined && !Object.hasOwn(this.config.query, name) && (withCredentials || !isCredential(name));
    });
    if (this.#query) kept.unshift(this.#query);
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  }
}

function keyHeader(apiKey: string | undefined, auth: NonNullable<UpstreamConfig['auth']>): Headers {
  if (apiKey === undefined) return {};
  return auth === 'bearer' ? { authorization: `Bearer ${apiKey}` } : { [auth]: apiKey };
}
