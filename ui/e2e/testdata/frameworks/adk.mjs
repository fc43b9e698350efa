// An agent of Google's ADK for JavaScript, with a scripted model. It knows: weather, delete BOOKING, ask, file, fail.
import {DefaultRequestHandler, InMemoryTaskStore} from '@a2a-js/sdk/server';
import {agentCardHandler, jsonRpcHandler, UserBuilder} from '@a2a-js/sdk/server/express';
import {
  A2AAgentExecutor, BaseLlm, FunctionTool, getA2AAgentCard, InMemorySessionService, LlmAgent, LongRunningFunctionTool,
  StreamingMode, toA2a,
} from '@google/adk';
import {z} from 'zod';

import {bookingIn, deleteBooking, forecast, port, report, sayReady, tokensOf} from './script.mjs';

const usageMetadata = {promptTokenCount: 21, candidatesTokenCount: 9, totalTokenCount: 30};

const whole = (...parts) => ({content: {role: 'model', parts}, usageMetadata});
const piece = part => ({content: {role: 'model', parts: [part]}, partial: true});
const call = (name, args) => ({functionCall: {name, args}});
const thought = text => ({text, thought: true});

function* say(text, isStreaming) {
  const reasoning = thought('I should be brief.');

  if (isStreaming) {
    yield piece(reasoning);
    for (const token of tokensOf(text)) {
      yield piece({text: token});
    }
  }

  yield whole(reasoning, {text});
}

class ScriptedModel extends BaseLlm {
  async *generateContentAsync(request, isStreaming) {
    const parts = request.contents.at(-1).parts;
    const said = parts.map(part => part.text ?? '').join(' ');
    const result = parts.find(part => part.functionResponse)?.functionResponse;

    if (result?.name === 'get_weather') {
      yield* say(forecast, isStreaming);
    } else if (result) {
      yield* say(`${result.name} gave ${JSON.stringify(result.response)}.`, isStreaming);
    } else if (said.includes('fail')) {
      throw new Error('429 the model is out of quota');
    } else if (said.includes('weather')) {
      yield whole(thought('I need the tool.'), call('get_weather', {city: 'Oslo'}));
    } else if (said.includes('delete')) {
      yield whole(call('delete_booking', {booking: bookingIn(said)}));
    } else if (said.includes('ask')) {
      yield whole(call('ask_user', {question: 'Which city?'}));
    } else if (said.includes('file')) {
      yield whole({text: 'Here is the report.'}, {inlineData: {mimeType: 'text/csv', data: report}});
    } else {
      yield* say(`You said ${said}, but no tool ran.`, isStreaming);
    }
  }
}

const agent = new LlmAgent({
  name: 'weather_agent',
  description: 'Tells the weather.',
  model: new ScriptedModel({model: 'scripted'}),
  tools: [
    new FunctionTool({
      name: 'get_weather',
      description: 'Gives the weather in a city.',
      parameters: z.object({city: z.string()}),
      execute: ({city}) => ({city, temp: 4}),
    }),
    new FunctionTool({
      name: 'delete_booking',
      description: 'Deletes a booking.',
      parameters: z.object({booking: z.string()}),
      requireConfirmation: true,
      execute: deleteBooking,
    }),
    new LongRunningFunctionTool({
      name: 'ask_user',
      description: 'Asks the user a question.',
      parameters: z.object({question: z.string()}),
      execute: () => undefined,
    }),
  ],
});

// This is the server that ADK makes by default. It ignores approvals that come over A2A.
const app = await toA2a(agent, {host: '127.0.0.1', port, allowUnauthenticated: true});

// The one under /approving takes them. toA2a has no option for that, so it is put together from the same pieces.
const executor = new A2AAgentExecutor({
  runner: {agent, appName: agent.name, sessionService: new InMemorySessionService()},
  runConfig: {streamingMode: StreamingMode.SSE, allowRemoteToolConfirmation: true},
});
const card = await getA2AAgentCard(agent, [{url: `http://127.0.0.1:${port}/approving/jsonrpc`, transport: 'JSONRPC'}]);
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);

app.use('/approving/.well-known/agent-card.json', agentCardHandler({agentCardProvider: requestHandler}));
app.use('/approving/jsonrpc', jsonRpcHandler({requestHandler, userBuilder: UserBuilder.noAuthentication}));
app.listen(port, '127.0.0.1', sayReady);
