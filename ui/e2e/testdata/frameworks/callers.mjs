// Three agents in one process, on the official SDK, that call others with its client. Run as: node callers.mjs PORT
//
// A message's data is the plan that its agent follows:
//   calls     each has the `url` of an agent, and a `text` or a `plan` to send it
//   parallel  makes them all at once
//   stream    makes them with message/stream
//   trace     "unchanged" passes traceparent on, and "own" gives each call a span id, as OpenTelemetry does
//   before, after   how many milliseconds it works before and after them
import {AsyncLocalStorage} from 'node:async_hooks';
import {randomBytes, randomUUID} from 'node:crypto';
import {setTimeout as sleep} from 'node:timers/promises';

import {ClientFactory} from '@a2a-js/sdk/client';
import {DefaultRequestHandler, InMemoryTaskStore} from '@a2a-js/sdk/server';
import {agentCardHandler, jsonRpcHandler, UserBuilder} from '@a2a-js/sdk/server/express';
import express from 'express';

import {port, sayReady} from './script.mjs';

const receivedTraceparent = new AsyncLocalStorage();
const clients = new Map();

function clientFor(url) {
  if (!clients.has(url)) {
    clients.set(url, new ClientFactory().createFromUrl(url.replace(/\/?$/, '/.well-known/agent-card.json'), ''));
  }
  return clients.get(url);
}

function headersFor(plan) {
  const received = receivedTraceparent.getStore();

  if (plan.trace === 'own') {
    const traceId = received?.split('-')[1] ?? (plan.traceId ??= randomBytes(16).toString('hex'));
    return {traceparent: `00-${traceId}-${randomBytes(8).toString('hex')}-01`};
  }
  return plan.trace === 'unchanged' && received ? {traceparent: received} : {};
}

async function call(plan, {url, text, plan: theirs}) {
  const client = await clientFor(url);
  const part = text ? {kind: 'text', text} : {kind: 'data', data: theirs ?? {}};
  const request = {message: {kind: 'message', role: 'user', messageId: randomUUID(), parts: [part]}};
  const options = {serviceParameters: headersFor(plan)};

  if (!plan.stream) {
    return (await client.sendMessage(request, options)).status.state;
  }

  let state;
  for await (const event of client.sendMessageStream(request, options)) {
    state = event.status?.state ?? state;
  }
  return state;
}

async function follow(plan) {
  if (plan.before) await sleep(plan.before);

  const states = [];
  for (const each of plan.calls ?? []) {
    states.push(plan.parallel ? call(plan, each) : await call(plan, each));
  }
  const outcome = await Promise.all(states);

  if (plan.after) await sleep(plan.after);
  return outcome;
}

const executor = {
  async execute({userMessage, taskId, contextId}, bus) {
    bus.publish({kind: 'task', id: taskId, contextId, status: {state: 'working'}});

    const outcome = await follow(userMessage.parts[0].data ?? {});
    const state = outcome.every(each => each === 'completed') ? 'completed' : 'failed';

    bus.publish({kind: 'status-update', taskId, contextId, status: {state}, final: true});
    bus.finished();
  },
  async cancelTask() {},
};

const app = express();
app.use((request, _, next) => receivedTraceparent.run(request.get('traceparent'), next));

for (const name of ['Concierge', 'Bookings', 'Billing']) {
  const path = '/' + name.toLowerCase();
  const card = {
    name,
    description: 'Calls the agents that its message names.',
    version: '1.0.0',
    protocolVersion: '0.3.0',
    url: `http://127.0.0.1:${port}${path}/jsonrpc`,
    capabilities: {streaming: true},
    defaultInputModes: ['application/json'],
    defaultOutputModes: ['text/plain'],
    skills: [],
  };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);

  app.use(path + '/.well-known/agent-card.json', agentCardHandler({agentCardProvider: requestHandler}));
  app.use(path + '/jsonrpc', jsonRpcHandler({requestHandler, userBuilder: UserBuilder.noAuthentication}));
}

app.listen(port, '127.0.0.1', sayReady);
