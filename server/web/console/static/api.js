// The page's only way to the server. The token is kept for this tab and origin alone:
// a cookie would also go to every other port of the host.

/**
 * @typedef {{message: string, code?: string, severity?: string, detail?: string, hint?: string, where?: string, position?: number}} Problem
 * @typedef {{name: string, type: string, category: string}} Column
 * @typedef {(string | null)[]} Values
 * @typedef {{id: number, key: string, values: Values}} Row
 * @typedef {{columns: Column[], live: '' | 'result' | 'tail'}} Heading
 * @typedef {{changed: Row[], removed: number[], total: number}} Frame
 *
 * @typedef {object} Listener
 * @property {(heading: Heading) => void} [heading]
 * @property {(rows: Values[]) => void} [rows]
 * @property {() => void} [cut] No more of this result's rows will come.
 * @property {(frame: Frame) => void} [frame]
 * @property {(done: {command: string, rows: number | null}) => void} [done]
 * @property {(notice: Problem) => void} [notice]
 * @property {(notification: {channel: string, payload: string}) => void} [notification]
 * @property {(problem: Problem) => void} [error]
 * @property {(status: string) => void} [ready]
 */

export class Failure extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** @param {unknown} error @returns {Problem} */
export const problemOf = (error) => (error instanceof Failure ? error.problem : { message: String(error) });

const lost = { message: 'The server does not answer.', hint: 'A statement that was under way may have taken effect.' };

/** @type {(reason: Problem) => void} */
let loggedOut = () => {};

/** @param {typeof loggedOut} handler */
export function onLoggedOut(handler) {
  loggedOut = handler;
}

export const currentRole = () => sessionStorage.getItem('role');

/** @param {string} action @param {object} body */
export async function post(action, body = {}) {
  const token = sessionStorage.getItem('token');
  const response = await fetch(`api/${action}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'Weir-Token': token ?? '' },
    body: JSON.stringify(body),
    keepalive: action === 'leave',
  }).catch(() => Promise.reject(new Failure(lost)));
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ message: `The server answered ${response.status}.` }));
  if (response.status === 401 && token && token === sessionStorage.getItem('token')) {
    forget();
    loggedOut(problem);
  }
  throw new Failure(problem);
}

function forget() {
  sessionStorage.removeItem('token');
  sessionStorage.removeItem('role');
}

/** @param {string} role @param {string} password */
export async function logIn(role, password) {
  const { token } = await (await post('login', { role, password })).json();
  sessionStorage.setItem('token', token);
  sessionStorage.setItem('role', role);
}

export async function logOut() {
  const asked = post('logout');
  sessionStorage.clear();
  await asked.catch(() => {}); // Without its token, the login expires.
}

/**
 * Reads server-sent events to their end. EventSource cannot POST, and would run a statement again by itself.
 * @param {string} action @param {object} body @param {Listener} listener
 */
export async function listen(action, body, listener) {
  const response = await post(action, body);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  let last = '';
  while (reader) {
    const { value, done } = await reader.read().catch(() => Promise.reject(new Failure(lost)));
    if (done) break;
    const events = (rest + value).split('\n\n');
    rest = events.pop() ?? '';
    for (const event of events) {
      const [name, data] = event.split('\n').map((line) => line.slice(line.indexOf(' ') + 1));
      last = name;
      listener[/** @type {keyof Listener} */ (name)]?.(/** @type {never} */ (JSON.parse(data)));
    }
  }
  if (action === 'query' && last !== 'ready' && last !== 'error') throw new Failure(lost);
}

/** @typedef {Record<string, string | null>} Fields */

/** Runs the page's own queries, apart from the editor's session, and returns each one's rows. @param {string[]} queries */
export async function inspect(...queries) {
  /** @type {Fields[][]} */
  const results = [];
  /** @type {Column[]} */
  let columns = [];
  /** @type {Problem | undefined} */
  let failure;
  await listen('query', { sql: queries.join(';'), aside: true }, {
    heading(heading) {
      columns = heading.columns;
      results.push([]);
    },
    rows: (rows) => results.at(-1)?.push(...rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name, row[i]])))),
    cut: () => (failure = { message: 'There are too many definitions to show here.' }),
    error: (problem) => (failure = problem),
  });
  if (failure) throw new Failure(failure);
  return results;
}
