// A Mastra agent at /api/a2a/weather, with a scripted model. It knows: weather, delete BOOKING, ask, file, fail.
import {Mastra} from '@mastra/core';
import {Agent} from '@mastra/core/agent';
import {InMemoryStore} from '@mastra/core/storage';
import {createTool} from '@mastra/core/tools';
import {MastraServer} from '@mastra/express';
import {InMemoryTaskStore} from '@mastra/server/a2a/store';
import express from 'express';
import {z} from 'zod';

import {bookingIn, deleteBooking, forecast, port, report, sayReady, tokensOf} from './script.mjs';

const usage = {inputTokens: 21, outputTokens: 9, totalTokens: 30};

const say = text => [{type: 'reasoning', text: 'I should be brief.'}, {type: 'text', text}];

function call(toolName, input) {
  return [{type: 'tool-call', toolCallId: crypto.randomUUID(), toolName, input: JSON.stringify(input)}];
}

// respond returns the content of the model's reply.
function respond({prompt}) {
  const last = prompt.at(-1);
  if (last.role === 'tool') {
    const {toolName, output} = last.content[0];
    return say(toolName === 'get_weather' ? forecast : `${toolName} gave ${JSON.stringify(output.value)}.`);
  }

  const said = last.content.map(part => part.text ?? '').join(' ');
  if (said.includes('fail')) throw new Error('the model is out of quota');
  if (said.includes('weather')) return call('get_weather', {city: 'Oslo'});
  if (said.includes('delete')) return call('delete_booking', {booking: bookingIn(said)});
  if (said.includes('ask')) return call('ask_user', {});
  if (said.includes('file')) {
    return [{type: 'text', text: 'Here is the report.'}, {type: 'file', mediaType: 'text/csv', data: report}];
  }

  return say(`You said ${said}, but no tool ran.`);
}

const finishReasonOf = content => (content[0].type === 'tool-call' ? 'tool-calls' : 'stop');

// eventsOf returns the events that stream one part of a reply.
function eventsOf(part) {
  if (!part.text) return [part];

  const id = part.type;
  const deltas = tokensOf(part.text).map(delta => ({type: `${part.type}-delta`, id, delta}));
  return [{type: `${part.type}-start`, id}, ...deltas, {type: `${part.type}-end`, id}];
}

const model = {
  specificationVersion: 'v2',
  provider: 'scripted',
  modelId: 'scripted',
  supportedUrls: {},

  async doGenerate(options) {
    const content = respond(options);
    return {content, finishReason: finishReasonOf(content), usage, warnings: []};
  },

  async doStream(options) {
    const content = respond(options);
    const events = [
      {type: 'stream-start', warnings: []},
      ...content.flatMap(eventsOf),
      {type: 'finish', finishReason: finishReasonOf(content), usage},
    ];
    return {stream: ReadableStream.from(events)};
  },
};

const weather = new Agent({
  id: 'weather',
  name: 'Mastra weather',
  description: 'Tells the weather.',
  instructions: 'Help with the weather.',
  model,
  tools: {
    get_weather: createTool({
      id: 'get_weather',
      description: 'Gives the weather in a city.',
      inputSchema: z.object({city: z.string()}),
      execute: async ({city}) => ({city, temp: 4}),
    }),
    delete_booking: createTool({
      id: 'delete_booking',
      description: 'Deletes a booking.',
      inputSchema: z.object({booking: z.string()}),
      requireApproval: true,
      execute: async input => deleteBooking(input),
    }),
    ask_user: createTool({
      id: 'ask_user',
      description: 'Asks the user a question.',
      inputSchema: z.object({}),
      suspendSchema: z.object({message: z.string()}),
      resumeSchema: z.object({city: z.string()}),
      execute: async (_, {agent}) => agent.resumeData ?? agent.suspend({message: 'Which city?'}),
    }),
  },
});

const app = express().use(express.json());
const mastra = new Mastra({agents: {weather}, storage: new InMemoryStore(), logger: false});
await new MastraServer({app, mastra, taskStore: new InMemoryTaskStore()}).init();
app.listen(port, '127.0.0.1', sayReady);
