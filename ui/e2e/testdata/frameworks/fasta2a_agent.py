"""Pydantic's fasta2a, with a scripted worker. It knows: ask, file, fail. Run it as: python FILE PORT"""

import asyncio
import base64
import contextlib
import socket
import sys
import uuid

import uvicorn
from fasta2a import FastA2A, Worker
from fasta2a.broker import InMemoryBroker
from fasta2a.storage import InMemoryStorage

FORECAST = "It is 4 degrees in Oslo."
REPORT = base64.b64encode(b"city,temp\nOslo,4\n").decode()


def text_part(text):
    return {"kind": "text", "text": text}


def message(text):
    return {"role": "agent", "kind": "message", "message_id": str(uuid.uuid4()), "parts": [text_part(text)]}


class ScriptedWorker(Worker):
    async def run_task(self, params):
        task_id = params["id"]
        said = " ".join(part.get("text", "") for part in params["message"]["parts"])

        await self.storage.update_task(task_id, state="working")
        await asyncio.sleep(0.1)

        if "fail" in said:
            raise RuntimeError("the model is out of quota")
        if "ask" in said:
            await self.storage.update_task(task_id, state="input-required", new_messages=[message("Which city?")])
            return

        answer = FORECAST
        files = []
        if "file" in said:
            answer = "Here is the report."
            files = [{"kind": "file", "file": {"bytes": REPORT, "mime_type": "text/csv"}}]

        artifact = {"artifact_id": str(uuid.uuid4()), "name": "result", "parts": [text_part(answer), *files]}
        await self.storage.update_task(
            task_id, state="completed", new_messages=[message(answer)], new_artifacts=[artifact]
        )

    async def cancel_task(self, params):
        await self.storage.update_task(params["id"], state="canceled")

    def build_message_history(self, history):
        return history

    def build_artifacts(self, result):
        return []


port = int(sys.argv[1])
storage = InMemoryStorage()
broker = InMemoryBroker()


@contextlib.asynccontextmanager
async def lifespan(app):
    async with app.task_manager, ScriptedWorker(broker=broker, storage=storage).run():
        yield


app = FastA2A(
    storage=storage,
    broker=broker,
    name="FastA2A weather",
    description="Tells the weather.",
    url=f"http://127.0.0.1:{port}",
    lifespan=lifespan,
)

listener = socket.create_server(("127.0.0.1", port))
print("ready", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])
