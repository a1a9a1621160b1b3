import { setFlagsFromString } from 'node:v8';
import { type Service, startService } from '../../shared/agent/service.ts';
import { type Environment, OperatorError } from '../../shared/config/environment.ts';
import { startTracing } from '../../shared/telemetry/tracing.ts';
import { AGENTS, isRole } from '../agents.ts';

export async function serve(env: Environment): Promise<void> {
  const role = env.AGENT_ROLE;
  if (!isRole(role)) {
    throw new OperatorError(
      `AGENT_ROLE must be one of ${Object.keys(AGENTS).join(', ')}. To run all three, use \`order-status up\`.`,
    );
  }
  await runUntilStopped(
    role,
    env,
    async (started) => void started.push(await startService(await AGENTS[role](), env)),
  );
}

/** On SIGTERM or Ctrl-C, drains the services, last started first, and then flushes their traces. */
export async function runUntilStopped(
  name: string,
  env: Environment,
  start: (started: Service[]) => Promise<void>,
): Promise<void> {
  // After a burst, V8 may decide for good that a request's objects live long. They then keep every finished
  // request alive until a full collection, which costs a fifth of the rate.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const stopping = Promise.withResolvers<void>();
  const started: Service[] = [];
  let stage: 'starting' | 'running' | 'stopping' = 'starting';
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    // As process 1 of a container we get no default handler, so this one also ends a slow start. Only Ctrl-C
    // cuts a stop short: a SIGTERM to the process group comes twice, since make passes its own on.
    process.on(signal, () => {
      if (stage === 'running') stopping.resolve();
      else if (stage === 'starting' || signal === 'SIGINT') process.exit(1);
    });
  }
  const flushTraces = await startTracing(name, env);
  try {
    await start(started);
    stage = 'running';
    await stopping.promise;
  } finally {
    stage = 'stopping';
    for (const service of started.toReversed()) await service.stop();
    await flushTraces();
  }
}
